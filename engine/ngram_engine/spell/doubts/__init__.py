"""Each kind of error: where it may be, what may have been meant, and the evidence."""
