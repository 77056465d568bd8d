"""Faults that show only once a storey's zones and gaps are known."""

import math
from typing import Literal

import numpy as np
import shapely

from wayout.building.fitting import SHALLOWEST_AREA
from wayout.building.model import Portal, Surface
from wayout.building.outline import long_axis
from wayout.scenario.problems import Problem
from wayout.scenario.shapes import polygons

NOTABLE_GAP = 0.2
"""Metres. A narrower gap was surely not meant as a way through, and gets no warning."""


def narrow_gaps(surface: Surface, girth: float) -> list[Problem]:
    """A warning of the gaps that the widest body does not fit through."""
    sheet = surface.sheet
    narrow = np.flatnonzero(sheet.plug_widths >= NOTABLE_GAP)[::-1]
    if not len(narrow):
        return []
    middles = sheet.plug_spans[narrow].mean(axis=1)
    # A gap in a thick wall is found at both of its faces.
    apart = [i for i in range(min(len(narrow), 200)) if (np.hypot(*(middles[:i] - middles[i]).T) > 0.6).all()]
    listed = [f"{sheet.plug_widths[narrow[i]]:.2f} m at {sheet.outline.text(middles[i])}" for i in apart[:5]]
    message = f"gaps too narrow for the widest body, which needs {girth:.2f} m and does not use them: "
    message += ", ".join(listed) + (", and more" if len(apart) > 5 else "")
    return [Problem(surface.path, message, severity="warning", spot=surface.spot(middles[0]))]


def overreach(surface: Surface, area: Portal, inner: list[Portal]) -> list[Problem]:
    """An exit area that is drawn over a wall or a door would take people before they have got through."""

    def problem(
        place: shapely.Geometry, message: str, severity: Literal["error", "warning"] = "error"
    ) -> list[Problem]:
        point = np.array(place.point_on_surface().coords[0])
        text = message.format(surface.sheet.outline.text(point))
        return [Problem((*area.path, "area"), text, severity=severity, spot=surface.spot(point))]

    core = area.shape.buffer(-0.02)
    for door in inner:
        if door.kind == "door" and door.shape.intersection(core).length > door.width / 2:
            return problem(
                door.shape.centroid,
                "it covers the door at {}, so people would be out before it; start it behind the door",
            )
    zones = [zone for zone in surface.sheet.zone_areas if zone.intersects(core)]
    pieces = [piece for zone in zones for piece in polygons(zone.intersection(area.shape))]
    for piece in pieces if len(pieces) > 1 else ():
        openings = sum(portal.shape.intersection(piece.buffer(0.01)).length for portal in inner)
        if (
            piece.buffer(-SHALLOWEST_AREA / 2, join_style="mitre").area < 0.1 * piece.area
            and math.dist(*long_axis(piece)) > openings + 1
        ):
            return problem(
                piece, "a strip of it lies beyond a wall at {}, and would take people through; move its edge"
            )
    if sum(piece.area > 1 for piece in pieces) > 1 and len(polygons(area.shape)) < len(pieces):
        smallest = min(pieces, key=lambda piece: piece.area)
        return problem(smallest, "it lies on both sides of a narrowing, and takes people at {} too", "warning")
    return []
