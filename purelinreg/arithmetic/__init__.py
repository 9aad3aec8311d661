"""Arithmetic that gives the same answers on every interpreter."""
