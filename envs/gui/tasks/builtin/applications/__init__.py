"""For each application: its starting records, goals about them, and the gestures that operate it."""
