"""Candidates among their neighbours: their scores under a model, and the verdict."""
