"""The problems of `rust`: built-in ones and those that users bring."""
