"""Words in no dictionary, and what they were meant to be."""
