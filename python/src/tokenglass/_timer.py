"""Queue and prefill, written as Server-Timing."""

import time
from collections.abc import Callable


class TurnTimer:
    """Splits the time from its creation to the first output into queue and prefill.

    Create it as the request arrives. `clock` returns seconds.
    """

    def __init__(self, *, clock: Callable[[], float] = time.perf_counter) -> None:
        self._clock = clock
        self._started = clock()
        self._model_called: float | None = None
        self._first_output: float | None = None

    def mark_model_call(self) -> None:
        """Call just before each attempt at the model. Earlier attempts then count as queue."""
        if self._first_output is None:
            self._model_called = self._clock()

    def mark_output(self) -> bool:
        """Call on text, reasoning or a tool call, but not on a role-only chunk.

        Returns whether this output is the first, which is the time to report.
        """
        if self._first_output is not None:
            return False
        self._first_output = self._clock()
        return True

    def server_timing(self) -> str:
        """A value for the Server-Timing header. Empty until the first output settles it.

        Also empty if no model call was marked, since the wait cannot then be split.
        """
        if self._first_output is None or self._model_called is None:
            return ""
        queue = _metric("queue", self._model_called - self._started)
        prefill = _metric("prefill", self._first_output - self._model_called)
        return f"{queue}, {prefill}"

    def sse_comment(self) -> str:
        """The same as a comment for an event stream, whose headers have already left."""
        timing = self.server_timing()
        return f": server-timing {timing}\n\n" if timing else ""


def _metric(name: str, seconds: float) -> str:
    return f"{name};dur={seconds * 1000:.1f}"
