"""What the building does: shutting and opening, and taking people at exit areas."""

from wayout.operations.events import Events
from wayout.operations.exit_areas import ExitAreas

__all__ = ["Events", "ExitAreas"]
