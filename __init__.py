"""truegym."""
