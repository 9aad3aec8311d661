"""From columns to their sums of products, in floats or exactly. The speed tricks live here."""
