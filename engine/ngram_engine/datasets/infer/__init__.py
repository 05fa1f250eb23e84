"""Finding the header, and the columns that hold the text, the label and the author."""
