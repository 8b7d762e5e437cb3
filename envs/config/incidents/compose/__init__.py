"""Incidents in Docker Compose projects."""
