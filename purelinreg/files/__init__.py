"""From CSV text to named columns."""
