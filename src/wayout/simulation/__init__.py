"""Checking a scenario, and running it."""

from wayout.simulation.checking import Check, check, load
from wayout.simulation.running import run
from wayout.simulation.simulation import Simulation

__all__ = ["Check", "Simulation", "check", "load", "run"]
