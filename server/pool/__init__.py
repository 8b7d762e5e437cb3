"""The lease pool: stateful episodes over plain HTTP."""
