"""Read Rust source without a compiler: its tokens, items and literals."""
