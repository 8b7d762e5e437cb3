"""Clients of a truegym server."""
