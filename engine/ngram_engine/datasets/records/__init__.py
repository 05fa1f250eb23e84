"""Records in, records out: a job judges each row's text, and its results are added to the row."""
