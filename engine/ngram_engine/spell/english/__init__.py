"""What the checker knows of English, derived from the data of other packages."""
