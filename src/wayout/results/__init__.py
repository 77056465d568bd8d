"""Recording a run, measuring it, and keeping it. Nothing here changes the run."""

from wayout.results.result import Result
from wayout.results.storage import ResultError

__all__ = ["Result", "ResultError"]
