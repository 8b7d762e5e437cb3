"""Checks of any OpenEnv server. They need only its URL, and no reference solution."""
