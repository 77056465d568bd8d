"""Pages and figures for people: the report of a run, and the plan of a scenario."""

from wayout.report.page import write_report
from wayout.report.plan_figure import draw_plan

__all__ = ["draw_plan", "write_report"]
