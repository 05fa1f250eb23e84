"""The Spell tab."""
