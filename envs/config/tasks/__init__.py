"""Where tasks come from: the built-in generator, and users' own files."""
