"""Putting findings right in the user's file."""
