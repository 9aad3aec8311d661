"""Whatever the user passed, turned into checked columns."""
