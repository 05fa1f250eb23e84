"""Id arrays to the n-gram trie and its counts."""
