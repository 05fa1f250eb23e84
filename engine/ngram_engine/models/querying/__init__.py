"""Asking a model: scores of texts, probabilities of words, and sampled sentences."""
