"""A trained classifier and its file. Nothing here needs scikit-learn."""
