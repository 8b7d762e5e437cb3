"""Read and rewrite the source files of a crate."""
