"""Turn an agent's commands into input events, for any screen."""
