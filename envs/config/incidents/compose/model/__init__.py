"""What Compose makes of a project, and what its containers can then reach."""
