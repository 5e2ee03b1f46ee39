"""What a server span should say about its turn."""

import itertools
from collections.abc import Iterator
from contextlib import contextmanager

from opentelemetry import trace

from tokenglass.otel._gc_pauses import Pause, record_pauses

_turns_served = itertools.count()


@contextmanager
def watch_turn() -> Iterator[None]:
    """Marks a cold start on the current span, and puts `gc` spans under it when the block ends."""
    span = trace.get_current_span()
    # Unsampled turns count too: they warm the process all the same.
    span.set_attribute("faas.coldstart", next(_turns_served) == 0)
    if not span.is_recording():
        yield
        return
    pauses: list[Pause] = []
    try:
        with record_pauses(pauses):
            yield
    finally:
        tracer, parent = trace.get_tracer("tokenglass"), trace.set_span_in_context(span)
        for started, length in pauses:
            tracer.start_span("gc", parent, start_time=started).end(started + length)


def trace_server_timing() -> str:
    """A Server-Timing value that names the current span to the page. Empty without a span."""
    span = trace.get_current_span().get_span_context()
    return f'traceparent;desc="{traceparent(span)}"' if span.is_valid else ""


def traceparent(span: trace.SpanContext) -> str:
    return f"00-{span.trace_id:032x}-{span.span_id:016x}-{span.trace_flags:02x}"
