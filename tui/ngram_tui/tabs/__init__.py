"""A package for each tab: its form, its jobs and its views of the result."""
