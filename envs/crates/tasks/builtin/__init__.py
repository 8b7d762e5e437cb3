"""The built-in crates, and the catalog of sites in each."""
