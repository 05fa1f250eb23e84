"""From text to a model: count, smooth and prune."""
