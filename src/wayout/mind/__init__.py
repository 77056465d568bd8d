"""What people want: when to start, where to go, and by which way."""

from wayout.mind.mind import Mind

__all__ = ["Mind"]
