"""What a language model is: its arrays, what it remembers of its corpus, and its scorer."""
