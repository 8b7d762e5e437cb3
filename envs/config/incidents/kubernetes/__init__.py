"""Incidents in a folder of Kubernetes manifests."""
