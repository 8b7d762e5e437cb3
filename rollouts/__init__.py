"""Agents, evaluation runs, their statistics and their reports."""
