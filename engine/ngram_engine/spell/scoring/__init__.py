"""Candidates among their neighbours, and their scores under a model."""
