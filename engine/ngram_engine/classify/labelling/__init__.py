"""Labelling new files and tables with a trained classifier."""
