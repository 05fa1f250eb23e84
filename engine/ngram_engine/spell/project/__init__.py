"""A project that is checked: its settings, and which of its files hold prose."""
