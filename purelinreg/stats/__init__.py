"""Statistics of a fitted model, as numbers only. display/ prints them."""
