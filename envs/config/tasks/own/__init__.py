"""Tasks made from a user's own file."""
