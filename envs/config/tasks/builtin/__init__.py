"""Generated tasks, and the three named ones."""
