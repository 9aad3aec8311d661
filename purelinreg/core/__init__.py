"""Least squares itself. The lesson is regression.py and normal_equations.py; the rest helps."""
