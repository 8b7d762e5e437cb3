"""What runs inside the sandbox. Nothing here may import a question or an answer."""
