"""From CSV text to named columns. Start with table.py, which calls on the other files in turn."""
