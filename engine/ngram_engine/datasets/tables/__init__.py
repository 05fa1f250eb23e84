"""What every input format reads from, and what it gives."""
