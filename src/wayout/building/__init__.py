"""From a scenario to fixed arrays: surfaces, walls, zones, portals, and the ways between them."""

from wayout.building.assembly import build
from wayout.building.model import Building, Portal, Surface

__all__ = ["Building", "Portal", "Surface", "build"]
