"""The headless engine of ngram-tui. Names load on first use, so importing it costs nothing."""

__version__ = "1.0.0"
