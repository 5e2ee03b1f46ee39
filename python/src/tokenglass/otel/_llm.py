"""The span of one model call."""

import time
from asyncio import CancelledError
from collections.abc import Iterator
from contextlib import contextmanager

from opentelemetry import trace
from opentelemetry.trace.propagation.tracecontext import TraceContextTextMapPropagator


class LlmCall:
    """A model call in progress, from `llm_span`."""

    def __init__(self, span: trace.Span) -> None:
        self.span = span
        self._started = time.perf_counter()
        self._retries = 0
        self._has_output = False

    def headers(self) -> dict[str, str]:
        """Request headers that put the spans of a tap or an engine under this call."""
        headers: dict[str, str] = {}
        # The global propagator would also hand the app's baggage to the vendor.
        TraceContextTextMapPropagator().inject(headers, trace.set_span_in_context(self.span))
        return headers

    def mark_retry(self) -> None:
        """Call just before each further attempt. Earlier attempts then count as queue."""
        self._retries += 1
        self.span.set_attribute("llm.retries", self._retries)
        if not self._has_output:
            self.span.set_attribute("llm.queue_ms", self._elapsed_ms())

    def mark_output(self) -> None:
        """Call on text, reasoning or a tool call, but not on a role-only chunk."""
        if not self._has_output:
            self._has_output = True
            self.span.set_attribute("llm.first_token_ms", self._elapsed_ms())

    def set_usage(
        self,
        *,
        input_tokens: int | None = None,
        cached_tokens: int | None = None,
        output_tokens: int | None = None,
    ) -> None:
        """Records the counts that the vendor gave. `input_tokens` includes the cached ones."""
        counts = {
            "gen_ai.usage.input_tokens": input_tokens,
            "gen_ai.usage.cache_read.input_tokens": cached_tokens,
            "gen_ai.usage.output_tokens": output_tokens,
        }
        self.span.set_attributes({key: count for key, count in counts.items() if count is not None})

    def _elapsed_ms(self) -> float:
        return (time.perf_counter() - self._started) * 1000


@contextmanager
def llm_span(model: str, *, provider: str | None = None) -> Iterator[LlmCall]:
    """An `llm` span around a model call and the reading of its stream.

    The span is not made current: this block usually sits in a generator, which would leak it to
    the caller at each `yield` and may be closed from another task.
    """
    attributes = {"gen_ai.request.model": model}
    if provider is not None:
        attributes["gen_ai.provider.name"] = provider
    tracer = trace.get_tracer("tokenglass")
    span = tracer.start_span("llm", kind=trace.SpanKind.CLIENT, attributes=attributes)
    try:
        yield LlmCall(span)
    except (CancelledError, GeneratorExit):
        span.set_attribute("llm.outcome", "cancelled")
        raise
    except Exception as error:
        # Only the type, because a vendor's message can quote the prompt or the key.
        span.set_attribute("error.type", type(error).__qualname__)
        span.set_status(trace.StatusCode.ERROR)
        raise
    finally:
        span.end()
