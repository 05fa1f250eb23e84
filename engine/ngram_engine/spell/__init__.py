"""Finding misspellings from context."""
