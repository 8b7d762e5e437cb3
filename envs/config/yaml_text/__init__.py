"""Read YAML with its positions, and edit it without disturbing the rest of the text."""
