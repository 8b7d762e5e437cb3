"""Expressions, their parser, and the rewrite rules that act on them."""
