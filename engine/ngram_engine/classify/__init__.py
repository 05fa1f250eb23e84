"""Text classifiers and their evaluation."""
