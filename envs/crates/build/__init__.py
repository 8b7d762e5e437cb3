"""Build a crate and run its tests in the sandbox, with rustc alone."""
