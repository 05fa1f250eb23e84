"""From a user's file to words that know their place in it."""
