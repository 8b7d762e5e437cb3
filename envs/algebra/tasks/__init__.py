"""Where tasks come from: the built-in generators, and users' own problems."""
