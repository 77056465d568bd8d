"""All that changes during a run. The stages of a step talk to each other only through this."""

from wayout.state.state import State

__all__ = ["State"]
