"""The rules that weigh the members of a confusion set."""
