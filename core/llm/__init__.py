"""Talking to a language model: the client, the conversation, and reading its replies."""
