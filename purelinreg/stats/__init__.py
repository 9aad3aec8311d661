"""Statistics of a fitted model. Each file has a function, its result type and its text."""
