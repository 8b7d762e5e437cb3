"""Chains made from users' own questions and tables."""
