"""Generate tasks for the six built-in applications."""
