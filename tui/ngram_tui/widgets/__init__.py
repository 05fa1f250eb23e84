"""The parts that every tab is built from. None of them knows what a model or a dataset is."""
