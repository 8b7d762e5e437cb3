"""The checks that need no reference, against anyone's OpenEnv server."""
