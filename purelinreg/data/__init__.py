"""From whatever the user passed to checked columns."""
