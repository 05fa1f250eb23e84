"""Writing documents out, as a dataset folder or as a table."""
