"""A trained classifier: its weights, how it scores text, and its file."""
