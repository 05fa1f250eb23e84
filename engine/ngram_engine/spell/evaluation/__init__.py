"""How well a checker does: test sets, location files and rates."""
