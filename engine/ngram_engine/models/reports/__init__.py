"""Jobs that describe a corpus: its token stream, its count tables, and which smoother suits it."""
