"""The command line."""

from .run import main as main
