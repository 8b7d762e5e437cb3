"""Generate tasks with a target, by chaining the manoeuvres that people make by hand."""
