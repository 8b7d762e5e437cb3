"""Simplify an expression one legal rewrite at a time."""
