"""The environments in the shapes that other training libraries expect."""
