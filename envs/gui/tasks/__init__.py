"""The tasks: built-in ones, MiniWoB++, and users' own."""
