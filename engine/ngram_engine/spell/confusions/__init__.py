"""Sets of words that get written for one another, and where they occur."""
