"""Pages and figures for people: the report of a run, the plan of a scenario, and the verification report."""

from wayout.report.page import write_report
from wayout.report.plan_figure import draw_plan
from wayout.report.verification import verify

__all__ = ["draw_plan", "verify", "write_report"]
