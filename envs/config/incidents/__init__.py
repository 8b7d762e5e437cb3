"""Incidents: projects of several files that their tool accepts, and that do not do what is needed."""
