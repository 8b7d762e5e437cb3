"""What the default rubric charges: tokens of code, with names, spacing and comments free."""
