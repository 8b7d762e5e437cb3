"""Decide whether the applications are in the state that a task asks for."""
