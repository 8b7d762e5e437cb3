"""The agents that an evaluation can play."""
