"""The server that holds the environments."""
