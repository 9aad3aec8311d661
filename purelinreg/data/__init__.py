"""Reads the user's input, in whatever form it has, into checked columns of numbers."""
