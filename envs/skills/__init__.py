"""Chains of pandas questions, and a library of the agent's own skills."""
