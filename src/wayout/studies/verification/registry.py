"""The suites, in the order of the report."""

from wayout.studies.verification import design, pushing, social_force
from wayout.studies.verification.cases import Suite
from wayout.studies.verification.experiments.suite import EXPERIMENTS
from wayout.studies.verification.standards import suites as standards

SUITES: list[Suite] = [
    design.SUITE,
    pushing.SUITE,
    *standards.SUITES,
    EXPERIMENTS,
    social_force.SUITE,
]
