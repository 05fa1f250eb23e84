"""Counts to probabilities, and what a language model can do."""
