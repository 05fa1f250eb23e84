"""From rows to documents: cleaning, grouping by author, and the account of every row."""
