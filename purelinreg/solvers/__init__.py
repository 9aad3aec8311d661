"""Solves the normal equations for checked columns, and predicts from the solution."""
