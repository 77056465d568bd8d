"""Joining the arrays of all surfaces end to end. What equal surfaces can share is stored once."""

import numpy as np
import shapely

from wayout.building.arrays import REGION, Sight, Ways
from wayout.building.model import Surface
from wayout.building.sheet import Sheet
from wayout.compiled import Array
from wayout.lanes import WIDTH
from wayout.scenario.shapes import Geometry, polygons


def _shifted(rows: Array, **offsets: int) -> Array:
    """A copy with offsets added to these index fields, except where they say none."""
    rows = rows.copy()
    for name, offset in offsets.items():
        rows[name][rows[name] >= 0] += offset
    return rows


def _joined(parts: list[Array]) -> Array:
    return np.concatenate(parts, dtype=parts[0].dtype)


def pack_sight(surfaces: list[Surface], first_crossing: list[int]) -> Sight:
    """All surfaces with their lines and grids."""
    records, cells, entries, lines = [], [], [], []
    first_cell: dict[Sheet, int] = {}
    cell_count = entry_count = line_count = 0
    for surface, crossing in zip(surfaces, first_crossing, strict=True):
        own = surface.sheet.sight
        if surface.sheet not in first_cell:
            first_cell[surface.sheet] = cell_count
            cells.append(own.cells + entry_count)
            entries.append(own.entries)
            cell_count, entry_count = cell_count + len(own.cells), entry_count + len(own.entries)
        records.append(_shifted(own.surfaces, first_cell=first_cell[surface.sheet], first_line=line_count))
        records[-1]["kind"], records[-1]["speed_factor"] = surface.kind, surface.speed_factor
        lines.append(_shifted(own.lines, crossing=crossing))
        line_count += len(own.lines)
    table = np.hstack([sheet.sight.table[:, :-WIDTH] for sheet in first_cell] + [np.zeros((6, WIDTH), np.float32)])
    return Sight(_joined(records), _joined(cells), _joined(entries), _joined(lines), table)


def pack_regions(
    surfaces: list[Surface], areas: list[list[tuple[int, float, Geometry]]], records: Array
) -> tuple[Array, Array]:
    """Regions and their edges, from each surface's (crossing, speed factor, area). Notes their range in `records`."""
    regions: list[tuple[float, ...]] = []
    edges: list[list[float]] = []
    for index, surface in enumerate(surfaces):
        records["first_region"][index] = len(regions)
        for crossing, factor, area in areas[index]:
            first = len(edges)
            for ring in map(shapely.get_coordinates, shapely.get_rings(polygons(area))):
                edges += np.hstack([ring[:-1], ring[1:]]).tolist()
            middle = area.intersection(surface.sheet.outline.area).point_on_surface()
            regions.append((*area.bounds, first, len(edges), crossing, factor, middle.x, middle.y))
        records["end_region"][index] = len(regions)
    return np.array(regions, REGION), np.array(edges, np.float32).reshape(-1, 4)


def pack_ways(
    surfaces: list[Surface], first_crossing: list[int], crossings: Array, twins: list[tuple[int, int]], girths: Array
) -> Ways:
    """All zones, gates and vertices, with the stations on the two sides of each portal paired."""
    zones, gates, vertices = [], [], []
    first_field: dict[Sheet, int] = {}
    gate_count = vertex_count = field_size = 0
    for index, (surface, crossing) in enumerate(zip(surfaces, first_crossing, strict=True)):
        sheet = surface.sheet
        if sheet not in first_field:
            first_field[sheet] = field_size
            field_size += len(sheet.field(girths[0]).distance)
        in_zones = {"first_gate": gate_count, "end_gate": gate_count, "field": first_field[sheet]}
        zones.append(_shifted(sheet.zones, surface=index, first_vertex=vertex_count, **in_zones))
        gates.append(_shifted(sheet.gates, crossing=crossing, first_station=vertex_count, end_station=vertex_count))
        vertices.append(_shifted(sheet.vertices, gate=gate_count))
        gate_count, vertex_count = gate_count + len(sheet.gates), vertex_count + len(sheet.vertices)
    fields = [[sheet.field(girth) for sheet in first_field] for girth in girths]
    distance = np.array([np.concatenate([field.distance for field in row]) for row in fields])
    following = np.array([np.concatenate([field.following for field in row]) for row in fields])
    corners = _joined([surface.sheet.corners for surface in surfaces])
    ways = Ways(_joined(zones), _joined(gates), _joined(vertices), corners, girths, distance, following)

    stations: dict[int, list[int]] = {}
    for *_, crossing, first, end in ways.gates.tolist():
        stations.setdefault(crossing, []).extend(range(first, end))
    points = ways.vertices["x"] + 1j * ways.vertices["y"]
    for one, other in (*twins, *(pair[::-1] for pair in twins)):
        join, far = crossings[one], np.array(stations[other])
        carried = points[stations[one]] * complex(join["cos"], join["sin"]) + complex(join["shift_x"], join["shift_y"])
        ways.vertices["twin"][stations[one]] = far[np.abs(carried[:, None] - points[far]).argmin(axis=1)]
    return ways
