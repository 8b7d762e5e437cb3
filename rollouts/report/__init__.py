"""The one-file HTML report of evaluation runs."""
