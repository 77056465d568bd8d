"""Pages and figures for people: the reports of a run, a study and the verification, and the plan of a scenario."""

from wayout.report.page import write_report
from wayout.report.plan_figure import draw_plan
from wayout.report.stories import story_of
from wayout.report.study_page import write_study
from wayout.report.verification import verify

__all__ = ["draw_plan", "story_of", "verify", "write_report", "write_study"]
