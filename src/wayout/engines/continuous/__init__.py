"""The continuous engine: discs that keep a time gap, steer round each other, and slide along walls."""

from wayout.engines.continuous.engine import ContinuousEngine

__all__ = ["ContinuousEngine"]
