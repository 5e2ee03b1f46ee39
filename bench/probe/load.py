"""The loads that both clients are measured under."""

from dataclasses import dataclass


@dataclass(frozen=True)
class Load:
    streams: int
    requests: int
    first_token_ms: int
    # At 50 a second.
    tokens: int
    most_error_ms: float


LOADS = [
    Load(streams=1, requests=200, first_token_ms=50, tokens=3, most_error_ms=1),
    Load(streams=256, requests=1536, first_token_ms=200, tokens=100, most_error_ms=5),
]
