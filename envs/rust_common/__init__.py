"""What `rust` and `crates` share: the toolchain, and reading and mutating Rust source."""
