"""Compose the Compose incidents from parts."""
