"""Read and check users' own problems."""
