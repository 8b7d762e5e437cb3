"""The page on which a visitor plays the environments by hand."""
