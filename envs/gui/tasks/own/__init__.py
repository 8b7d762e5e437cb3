"""Read and check users' own tasks."""
