"""The task families of the built-in applications; `catalog` is the way in."""
