"""The language model's client, its conversation, and the parser of its replies."""
