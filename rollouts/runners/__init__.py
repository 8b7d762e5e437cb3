"""Play episodes: on one session, on threads, or on Ray."""
