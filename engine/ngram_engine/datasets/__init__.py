"""Tables, dataset folders and the conversion between them."""
