"""The tasks of `crates`, and how they are put together from verified sites."""
