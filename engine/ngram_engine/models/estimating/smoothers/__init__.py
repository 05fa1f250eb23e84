"""The smoothers. Each module has one function, `formula(LevelCounts, Smoothing) -> Formula`."""
