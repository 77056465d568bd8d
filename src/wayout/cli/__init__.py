"""The command line: a thin shell over the Python interface."""

from wayout.cli.commands import main

__all__ = ["main"]
