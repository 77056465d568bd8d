"""Standard tests and experiments: simulated values beside expected or measured ones, each with a verdict."""

from wayout.studies.verification.runner import Outcome, SelectionError, Verification, run_suites

__all__ = ["Outcome", "SelectionError", "Verification", "run_suites"]
