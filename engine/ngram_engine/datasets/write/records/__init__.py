"""Writing whole rows, with the columns that a job adds to them."""
