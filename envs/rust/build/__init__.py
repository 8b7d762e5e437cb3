"""Compile and run Rust in the sandbox."""
