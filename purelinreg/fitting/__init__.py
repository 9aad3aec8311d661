"""From what the user passed to a fitted model: inputs, sums, their solution, and saving."""
