"""Repair, implement and migrate code in Rust crates of many files."""
