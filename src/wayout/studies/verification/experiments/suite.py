"""The list of the experiments."""

from functools import partial

from wayout.studies.verification.cases import Case, Suite
from wayout.studies.verification.experiments import corridors, counterflow, doors, invariance

_JUELICH = "Pedestrian Dynamics Data Archive, Forschungszentrum Jülich (doi 10.34735/ped.da, CC BY 4.0)"
_CORRIDORS = "Zhang, Klingsch, Schadschneider and Seyfried {}; Cao, Seyfried, Zhang, Holl and Song 2017."
_DOORS = "Adrian, Seyfried and Sieben 2020; Liao, Seyfried, Zhang, Boltes, Zheng and Zhao 2014"
_ZHANG = "Zhang, Klingsch, Schadschneider and Seyfried 2011"
_PUBLISHED = (
    "Kretz 2006, Seyfried 2009, Nagai 2006, Daamen 2010 and Müller 1981, second-hand from JuPedSim's validation tables."
)
_OWN = "Wayout's own test."

EXPERIMENTS = Suite(
    "lab",
    "Laboratory experiments",
    "45 runs with real people, rebuilt from their dimensions and simulated with `calibration: laboratory`. Nothing is "
    "set for a run but the free speed: 1.55 m/s (sd 0.18) for adults. Each scenario file says what it assumes. "
    "Simulated tracks are measured as the real ones were. Steady flow is the slope between the 10% and the 90% "
    "crossing of a line. Density and speed are Voronoi means over an area, once a second between the 25% and the 75% "
    "crossing, of the people within 6.5 m, which is about what the cameras saw. "
    "Repeats of one real experiment differ by about 8%. Each row says whether the optimiser that fitted the "
    "walking rule saw its run, or the run guided the rule's form. No seed here was used in the fit. The held-out runs "
    "were looked at between fits, so they are not a blind test.",
    f"{_JUELICH}.",
    [
        Case("lab-door-ends", "A gate of 0.5 m and a door of 3 m", doors.ends, quick=True, source=f"{_DOORS}."),
        Case(
            "lab-door-runs",
            "Doors: the measured runs",
            doors.measured_runs,
            source=f"{_DOORS}; {_ZHANG}; Seyfried, Boltes and Schadschneider (Wuppertal 2014).",
        ),
        Case("lab-door-widths", "Doors: the published widths", doors.published_widths, source=_PUBLISHED),
        Case("lab-door-steps", "Doors: no staircase of lanes", doors.smoothness, source=_PUBLISHED),
        Case(
            "lab-one-way",
            "One-way corridors",
            partial(corridors.diagram, "one-way", "corridor door"),
            source=_CORRIDORS.format(2011),
            needs="density",
        ),
        Case(
            "lab-two-way",
            "Two-way corridors",
            partial(corridors.diagram, "two-way"),
            source=_CORRIDORS.format(2012),
            needs="density",
        ),
        Case(
            "lab-corner",
            "Corners",
            partial(corridors.diagram, "corner"),
            source="Zhang, Klingsch, Rupprecht, Schadschneider and Seyfried 2012.",
            needs="density",
        ),
        Case(
            "lab-junction",
            "A T-junction",
            partial(corridors.diagram, "junction", capacity=False),
            source=f"{_ZHANG}.",
            needs="density",
        ),
        Case("lab-lanes", "Lanes in two-way flow", counterflow.lanes, source=_CORRIDORS.format(2012), needs="bodies"),
        Case("lab-counterflow", "Counterflow does not lock", counterflow.hard_cases, quick=True, source=_OWN),
        Case("lab-time-step", "The time step", invariance.time_step, source=_OWN, needs="walking"),
        Case("lab-turned", "A turned plan", invariance.turning, source=_OWN),
    ],
)
