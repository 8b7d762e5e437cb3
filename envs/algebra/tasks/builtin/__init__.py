"""Generate the built-in problems."""
