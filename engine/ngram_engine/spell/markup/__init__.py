"""What in a text is prose, by the parser of its format."""
