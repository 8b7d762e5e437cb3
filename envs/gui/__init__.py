"""Computer use: applications operated by screenshot, mouse and keyboard."""
