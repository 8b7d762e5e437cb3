"""Choosing, loading and caching tasks, for every environment."""
