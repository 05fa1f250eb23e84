"""Results as Rich renderables, drawn once for both the commands and the tabs."""
