"""Repair a broken Compose, Kubernetes, workflow or training file."""
