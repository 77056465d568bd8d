"""The network engine: zones that hold a limited number, and queues at their portals. docs/network.md has its rules."""

from wayout.engines.network.engine import NetworkEngine

__all__ = ["NetworkEngine"]
