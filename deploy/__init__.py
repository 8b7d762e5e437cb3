"""Hugging Face Spaces, written from the package itself."""
