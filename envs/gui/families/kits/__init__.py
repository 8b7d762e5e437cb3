"""For each application: its records at the start, and the steps that operate it."""
