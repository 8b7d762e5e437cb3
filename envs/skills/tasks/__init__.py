"""Where chains of questions come from: built-in patterns, or a user."""
