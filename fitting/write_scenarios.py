"""Writes the scenario files of the experiments in `wayout verify`, and the table of where each is measured.

Run `python fitting/write_scenarios.py` after a change to `setups.py`.
"""

import sys
import textwrap
from pathlib import Path

import pandas as pd
import setups
from ruamel.yaml import YAML

from wayout.studies.verification.experiments import tables, trials

sys.path.insert(0, str(Path(__file__).parents[1] / "tests"))
import cases

TIME_LIMIT = 600
FEED = "People start at 3 per m² in a holding area 5 m wide, pass its entrance and cross 4 m of open floor."
SIDES = "the bays and side exits at the ends; people shared between the ends as the entrance widths are"


def rebuilt(run):
    """The set-up of a run, and what it assumes."""
    series, *parts = run.name.split("-")
    sizes = [int(part) / 100 for part in parts if part.isdecimal()]
    if run.name == tables.LONE_WALKERS:
        return setups.lone_walkers(run.people, run.width, 327), f"random starts over the 327 s of the run; {SIDES}."
    match series:
        case "uo":
            return setups.one_way(run.people, *sizes), f"a centred exit in a wall 0.1 m thick. {FEED}"
        case "bo" | "bot" | "boa":
            told = series != "bo"
            sides = "Half of each stream is sent to either side." if told else "People leave by either side."
            return setups.two_way(run.people, sizes[1:], run.width, told), f"{SIDES}. {sides} {FEED}"
        case "eo":
            return setups.corner(run.people, sizes[1]), f"legs of about 6 m, and a feed as in the corridors. {FEED}"
        case "ko":
            return setups.junction(run.people, sizes[1]), f"arms of about 5 m, each fed as the corridors are. {FEED}"
        case "ao":
            return setups.open_door(run.people, run.width, 1.06), "a start in a half circle at 3 per m²."
        case "crowdqueue":
            return setups.gate(run.people), "an even start in the pen. The two runs' motivation is not modelled."
        case "school":
            assumed = "the pupils' speed behind the door stands for their free speed. Their bodies are adults'."
            return setups.school_door(run.people, run.width), assumed
        case "uni_corr_500_01":
            assumed = f"a length of 8 m and an entrance of 1 m, which suits the measured flow. {FEED}"
            return setups.one_way(run.people, 1.0, run.width, run.width), assumed
        case "bi_corr_400_b_03":
            assumed = f"a length of 8 m and entrances of 1 m, which suit the measured flow; {SIDES}. {FEED}"
            return setups.two_way(run.people, (1.0, 1.0), run.width, True), assumed
    raise ValueError(f"there is no set-up for {run.name}")


def experiments():
    """Name, set-up, and the paragraphs of the comment."""
    for run in tables.runs_of():
        setup, assumed = rebuilt(run)
        source = f"{run.credit}. Pedestrian Dynamics Data Archive, Forschungszentrum Jülich, CC BY 4.0."
        measured = f"Measured: {run.people} people, steady flow {run.flow:.2f} per s, {run.speed:.2f} m/s at "
        measured += f"{run.density:.2f} per m². This run was {tables.use(run.fitted)}."
        yield run.name, setup, [source, measured, f"Assumed: {assumed}"]
    for width in tables.door_widths():
        studies = tables.published_flows().get(width, {})
        flows = ", ".join(f"{flow:.2f} per s ({study})" for study, flow in studies.items()) or "see the other widths"
        assumed = "Assumed: a wall 0.4 m thick, and a crowd that grows with the width, in a half circle at 3 per m²."
        comment = [f"A plain door of {width:g} m. Measured: {flows}.", assumed]
        yield tables.door_name(width), setups.open_door(round(40 + 62 * width), width, 0.4), comment
    made_up = (cases.counterflow(1.2, 15), 15), (cases.counterflow(2, 30), 15), (cases.crossing(), 0)
    for (name, title), (scenario, middle) in zip(tables.COUNTERFLOWS.items(), made_up, strict=True):
        setup = setups.Setup(scenario, ("x", middle), (middle - 1, 0, middle + 1, 1))
        yield name, setup, [f"{title}. Wayout's own case, on which simulators are known to lock. Nothing was measured."]


def main():
    yaml, gauges = YAML(typ="safe", pure=True), []
    yaml.width, yaml.sort_base_mapping_type_on_output = 116, False
    yaml.representer.ignore_aliases = lambda _: True
    for name, setup, comment in experiments():
        with trials.path_of(name).open("w", encoding="utf-8") as file:
            file.writelines(f"# {line}\n" for paragraph in comment for line in textwrap.wrap(paragraph, 118))
            yaml.dump({"name": name, "time_limit": TIME_LIMIT} | setup.scenario, file)
        gauges.append((name, *setup.line, *setup.area))
    with (tables.FOLDER / "gauges.csv").open("w", encoding="utf-8") as file:
        file.write("# Each scenario's counting line and measuring area. Written by fitting/write_scenarios.py.\n")
        columns = ["name", "axis", "value", "x0", "y0", "x1", "y1"]
        pd.DataFrame(gauges, columns=columns).round(3).to_csv(file, index=False)


if __name__ == "__main__":
    main()
