"""Write and repair Rust, graded by the compiler and hidden tests."""
