"""Everything that faces a terminal: the app and the headless commands."""
