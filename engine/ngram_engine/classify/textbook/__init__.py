"""The assignment's model and classifier, exactly as it defines them."""
