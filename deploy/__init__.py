"""Folders that truegym writes for its users: Hugging Face Spaces, and new environments."""
