"""New models from old: mixing several, and shrinking one to a budget."""
