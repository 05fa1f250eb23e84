"""What every input format gives: a sample of rows, and then columns of cells."""
