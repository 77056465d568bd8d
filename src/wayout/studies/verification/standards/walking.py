"""People who walk freely."""

from wayout.studies.verification.cases import Findings, Plot, Series
from wayout.studies.verification.criteria import near
from wayout.studies.verification.runs import simulate


def corridor() -> Findings:
    result = simulate("standards/corridor", record=1.0)
    track = result.trajectories
    series = [Series("Simulated", track["time"], track["x"], "points"), Series("Set", [0, 40], [0, 40], reference=True)]
    row = near("Time for 40 m", result.summary["last_exit_time"], 40.0, "s", share=0.02)
    return Findings([row], [Plot("Time (s)", "Distance (m)", series)])
