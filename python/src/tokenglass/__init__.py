"""Tell Tokenglass a backend's share of the wait. Spans are in `tokenglass.otel`."""

from tokenglass._timer import TurnTimer

__all__ = ["TurnTimer"]
