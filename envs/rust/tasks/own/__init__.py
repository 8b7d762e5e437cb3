"""Read and check the tasks that users bring."""
