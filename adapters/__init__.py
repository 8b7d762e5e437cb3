"""Adapters from the environments to other training libraries."""
