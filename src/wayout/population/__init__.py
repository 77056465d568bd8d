"""Who is in the building at time 0, and where."""

from wayout.population.populate import populate

__all__ = ["populate"]
