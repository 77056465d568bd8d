"""The command `export`."""

from pathlib import Path
from typing import Annotated

import typer

import wayout
from wayout.cli import options
from wayout.cli.options import BAD_INPUT, File, Settings, refuse


def export(
    file: File,
    graphml: Annotated[
        Path | None, typer.Option(help="Write the graph of the network engine here.", metavar="OUT")
    ] = None,
    settings: Settings = None,
) -> None:
    """Write a scenario in another format."""
    from wayout.cli.progress import Display
    from wayout.cli.telling import tell_problems

    if graphml is None:
        refuse(f"say what to write, like --graphml {file.stem}.graphml")
    if graphml.suffix.lower() != ".graphml":
        refuse(f"the graph is written as GraphML, so {graphml} must end in .graphml")
    try:
        with Display("Preparing the building"):
            import networkx

            from wayout.exporters.networks import network_of

            graph = network_of(file, options.overrides(settings))
    except wayout.ScenarioError as error:
        tell_problems(error.problems, "nothing was written")
        raise typer.Exit(BAD_INPUT) from None
    graphml.parent.mkdir(parents=True, exist_ok=True)
    networkx.write_graphml(graph, graphml)
    print(f"Wrote {len(graph):,} nodes and {graph.number_of_edges():,} links to {graphml.absolute()}")
