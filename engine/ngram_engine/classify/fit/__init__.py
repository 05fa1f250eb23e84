"""Fitting the default and cross-entropy classifiers."""
