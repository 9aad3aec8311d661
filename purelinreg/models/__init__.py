"""The family: curves, penalties, classes and streams, each a short step from the core."""
