"""Generate the built-in problems from the family files."""
