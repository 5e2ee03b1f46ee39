"""Notes garbage-collection pauses for whoever is listening.

A collection can start at any allocation, even one made while an exporter holds its lock. So the
callback takes no lock and calls no tracing code: it only appends to lists.
"""

import gc
import time
from collections.abc import Iterator
from contextlib import contextmanager
from typing import NamedTuple

# Young collections run many times a second, and are too brief to explain a wait.
SHORTEST_PAUSE_NS = 1_000_000
MOST_PAUSES_PER_TURN = 100


class Pause(NamedTuple):
    started_unix_ns: int
    length_ns: int


_listeners: dict[object, list[Pause]] = {}
_collection_started_ns: int | None = None


@contextmanager
def record_pauses(pauses: list[Pause]) -> Iterator[None]:
    """Appends to `pauses` until the block ends."""
    key = object()
    _listeners[key] = pauses
    try:
        yield
    finally:
        del _listeners[key]


def _on_collection(phase: str, _info: dict[str, int]) -> None:
    global _collection_started_ns
    if phase == "start":
        _collection_started_ns = time.perf_counter_ns()
        return
    if _collection_started_ns is None:
        return
    length_ns = time.perf_counter_ns() - _collection_started_ns
    if length_ns < SHORTEST_PAUSE_NS:
        return
    pause = Pause(time.time_ns() - length_ns, length_ns)
    # A copy, since another thread may start or end a turn meanwhile.
    for pauses in _listeners.copy().values():
        if len(pauses) < MOST_PAUSES_PER_TURN:
            pauses.append(pause)


gc.callbacks.append(_on_collection)
