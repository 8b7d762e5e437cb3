"""The goals, the distance to each, and the strategy that sets par."""
