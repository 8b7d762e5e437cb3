"""A model of what a cluster does once a folder of manifests is applied to it."""
