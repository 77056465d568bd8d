"""The scenario file: its format, how it is read, and what can be wrong with it."""

from wayout.scenario.model import Scenario
from wayout.scenario.problems import Problem, ScenarioError

__all__ = ["Problem", "Scenario", "ScenarioError"]
