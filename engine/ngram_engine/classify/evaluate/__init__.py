"""Testing a classifier on a dataset, and comparing settings."""
