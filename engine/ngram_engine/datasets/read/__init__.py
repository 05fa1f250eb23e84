"""Each input format as a `Table`, and dataset folders as they lie on the disk."""
