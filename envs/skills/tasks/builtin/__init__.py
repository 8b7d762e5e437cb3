"""Built-in chains, generated from the patterns in `data/`."""
