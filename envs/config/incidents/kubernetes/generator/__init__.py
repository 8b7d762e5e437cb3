"""Compose Kubernetes incidents from parts, around a solution that is planted first."""
