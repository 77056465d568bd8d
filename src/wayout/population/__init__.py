"""Who is in the building at time 0 and where, and who comes later."""

from wayout.population.arrivals import Arrivals
from wayout.population.populate import populate

__all__ = ["Arrivals", "populate"]
