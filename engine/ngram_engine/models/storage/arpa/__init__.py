"""The ARPA text format, both ways."""
