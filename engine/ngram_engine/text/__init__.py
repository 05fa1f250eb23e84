"""Files to text, text to tokens, tokens to id arrays."""
