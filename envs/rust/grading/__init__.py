"""Grade a submission against a problem."""
