"""Run an answer in the sandbox and compare its values with the expected ones."""
