"""A real package, so that a `tests` folder installed by a dependency cannot shadow it."""
