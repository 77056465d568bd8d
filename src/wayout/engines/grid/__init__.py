"""The grid engine: a cellular automaton on cells of 0.4 m, one person to a cell. docs/grid.md has its rules."""

from wayout.engines.grid.engine import GridEngine

__all__ = ["GridEngine"]
