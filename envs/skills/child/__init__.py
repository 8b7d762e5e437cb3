"""The code that runs inside the sandbox. It must not import anything that holds questions or answers."""
