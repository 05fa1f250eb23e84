"""Known words, how trusted each is, and the cost of typing one string for another."""
