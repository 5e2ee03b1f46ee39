"""Adds to LiveKit's spans what they lack, and tells the page which span its turn belongs to.

LiveKit times the person's speech in spans that no id ties to the reply. This reads those spans as
they end, in the process that knows which reply follows, and repeats their figures under the reply.
"""

import asyncio
import json
import logging
import time
from collections.abc import Awaitable, Callable, Iterator
from contextlib import contextmanager

from opentelemetry.context import Context
from opentelemetry.sdk.trace import ReadableSpan, Span, SpanProcessor, TracerProvider

from tokenglass.otel._turn import traceparent
from tokenglass.otel._utterance import Exchange, Utterance

__all__ = ["observe"]

Send = Callable[[str], Awaitable[object]]

SHORTEST_DETECTED_SILENCE = 0.05

_log = logging.getLogger("tokenglass")


def observe(provider: TracerProvider, *, send: Send | None = None) -> None:
    """Call once, with the provider that LiveKit's `set_tracer_provider` gets.

    `send` takes each exchange's `traceparent` to the page. It is called in the session's context.
    """
    provider.add_span_processor(_Observer(provider, send))


@contextmanager
def _guard() -> Iterator[None]:
    """A processor's exception would reach the agent's own code."""
    try:
        yield
    except Exception as error:
        _log.warning("the LiveKit observer failed with %s", type(error).__qualname__)


class _Observer(SpanProcessor):
    def __init__(self, provider: TracerProvider, send: Send | None) -> None:
        self._tracer = provider.get_tracer("tokenglass")
        self._send = send
        self._sending: set[asyncio.Task[None]] = set()
        # The speech that awaits a reply, by the trace of its session.
        self._utterances: dict[int, Utterance] = {}

    def on_start(self, span: Span, parent_context: Context | None = None) -> None:
        with _guard():
            if span.name == "user_speaking":
                self._note_speech(span.context.trace_id, _seconds(span.start_time))
            elif span.name == "realtime_inference":
                self._note_release(span.context.trace_id, _seconds(span.start_time))
            elif span.name == "agent_speaking":
                self._note_reply(span)

    def on_end(self, span: ReadableSpan) -> None:
        utterance = self._utterances.get(span.context.trace_id)
        if utterance is None:
            return
        attributes = span.attributes or {}
        with _guard():
            if span.name == "user_speaking":
                _note_end(utterance, _seconds(span.end_time))
            elif span.name == "eou_wait" and attributes.get("lk.eou.outcome") == "committed":
                utterance.ended_at = _seconds(span.start_time)
                utterance.released_at = _seconds(span.end_time)
            elif span.name == "user_turn":
                _note_recognition(utterance, span)
            elif span.name == "agent_session":
                self._utterances.pop(span.context.trace_id).close()

    def _note_speech(self, session: int, at: float) -> None:
        utterance = self._utterances.get(session)
        if utterance and utterance.goes_on_at(at):
            utterance.note_resumption()
            return
        if utterance:
            utterance.close()
        self._utterances[session] = Utterance(at)

    def _note_release(self, session: int, at: float) -> None:
        """A speech-to-speech model takes its turn by starting a response."""
        utterance = self._utterances.get(session)
        if utterance and utterance.released_at is None:
            # What ended long ago may be a murmur, and not what this answers.
            if not utterance.goes_on_at(at):
                utterance.note_resumption()
            utterance.released_at = at

    def _note_reply(self, span: Span) -> None:
        utterance = self._utterances.get(span.context.trace_id)
        if utterance is None or utterance.released_at is None or span.parent is None:
            return
        del self._utterances[span.context.trace_id]
        exchange = Exchange(self._tracer, span.parent)
        utterance.report(exchange, audio_sent_at=_seconds(span.start_time))
        task = asyncio.get_running_loop().create_task(self._announce(traceparent(span.parent)))
        self._sending.add(task)
        task.add_done_callback(self._sending.discard)

    async def _announce(self, link: str) -> None:
        with _guard():
            if self._send:
                await self._send(link)


def _note_end(utterance: Utterance, at: float) -> None:
    # A local detector dates the end back. Otherwise this is a service's verdict, given later.
    if (now := time.time()) - at > SHORTEST_DETECTED_SILENCE:
        utterance.ended_at, utterance.end_noticed_at = at, now


def _note_recognition(utterance: Utterance, user_turn: ReadableSpan) -> None:
    attributes = user_turn.attributes or {}
    utterance.asr_model = str(attributes.get("gen_ai.request.model", ""))
    for event in json.loads(str(attributes.get("lk.stt.events", "[]"))):
        if event["type"] == "final_transcript":
            utterance.transcribed_at = event["received_at"]
        else:
            utterance.note_partial(event["received_at"])


def _seconds(unix_ns: int | None) -> float:
    """A span has its start in `on_start`, and both its times in `on_end`."""
    assert unix_ns is not None
    return unix_ns / 1e9
