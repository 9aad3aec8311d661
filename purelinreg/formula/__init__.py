"""From a table and a formula such as "y ~ x + g" to a fitted model."""
