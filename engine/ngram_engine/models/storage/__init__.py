"""Models on disk: the product's own file, and ARPA."""
