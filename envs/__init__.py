"""One folder an environment, and the registry."""
