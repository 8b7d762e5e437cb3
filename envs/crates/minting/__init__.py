"""Turn a Cargo package into verified tasks."""
