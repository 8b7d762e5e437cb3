"""What a task asks for, and how close a file is to it."""
