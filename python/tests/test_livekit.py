"""The LiveKit observer, on spans that start and end as in the captured sessions."""

import asyncio
import json
import time

import pytest
from opentelemetry import trace
from opentelemetry.sdk.trace import TracerProvider
from opentelemetry.sdk.trace.export import SimpleSpanProcessor
from opentelemetry.sdk.trace.export.in_memory_span_exporter import InMemorySpanExporter

from tokenglass.livekit import observe
from tokenglass.otel import _gc_pauses

# Long enough ago that every end of speech has been dated back, as a local detector does.
ORIGIN = int(time.time()) - 1000


class Session:
    def __init__(self, provider: TracerProvider) -> None:
        self._tracer = provider.get_tracer("livekit-agents")
        self.root = self._tracer.start_span("agent_session")

    def start(self, name, at, parent=None, attributes=None):
        context = trace.set_span_in_context(parent or self.root)
        ns = round((ORIGIN + at) * 1e9)
        return self._tracer.start_span(name, context, attributes=attributes, start_time=ns)

    def write(self, name, start, end, attributes=None):
        self.start(name, start, None, attributes).end(round((ORIGIN + end) * 1e9))

    def hear(self, start, end, stt_events=None):
        events = [(start + 0.25, "interim"), (end + 0.1, "interim"), (end + 0.3, "final")]
        listed = [{"received_at": ORIGIN + at, "type": f"{kind}_transcript"} for at, kind in events]
        self.write("user_speaking", start, end)
        self.write("eou_wait", end, end + 0.5, {"lk.eou.outcome": "committed"})
        self.write("user_turn", start, end, {"lk.stt.events": stt_events or json.dumps(listed)})

    def reply(self, at):
        turn = self.start("agent_turn", at - 0.5)
        self.start("agent_speaking", at, turn).end()
        return turn.get_span_context()


def observed(scenario, send=None):
    provider, exporter, links = TracerProvider(), InMemorySpanExporter(), []
    provider.add_span_processor(SimpleSpanProcessor(exporter))

    async def keep(link):
        links.append(link)

    async def run():
        sessions = Session(provider), Session(provider)
        result = scenario(*sessions)
        for session in sessions:
            session.root.end()
        await asyncio.sleep(0)
        return result

    observe(provider, send=send or keep)
    result = asyncio.run(run())
    assert not _gc_pauses._listeners
    spans = [span for span in exporter.get_finished_spans() if span.name == "observed"]
    return result, spans, links


def test_each_sessions_speech_is_repeated_under_its_own_reply_and_named_to_the_page():
    def scenario(first, second):
        first.reply(1)
        first.hear(10, 12)
        second.hear(11, 12.5)
        turns = first.reply(13.2), second.reply(13.3)
        first.hear(20, 21)
        return turns

    turns, spans, links = observed(scenario)
    assert [span.parent for span in spans] == list(turns)
    assert [link.split("-")[2] for link in links] == [f"{turn.span_id:016x}" for turn in turns]
    assert dict(spans[0].attributes) == pytest.approx(
        {
            "voice.speech_end_ms": 0,
            "voice.release_ms": 500,
            "voice.audio_sent_ms": 1200,
            "voice.partial_first_ms": 250,
            "voice.partials": 1,
        },
        abs=0.01,
    )


def test_a_services_verdict_is_not_taken_for_the_end_of_speech():
    def scenario(session, _):
        # Not dated back, however long this machine stalls.
        session.write("user_speaking", 10, 5000)
        session.start("realtime_inference", 5000)
        session.reply(5000.4)

    _, [span], _ = observed(scenario)
    expected = {"voice.release_ms": 0, "voice.audio_sent_ms": 400}
    assert dict(span.attributes) == pytest.approx(expected, abs=0.01)


def test_a_fault_reaches_the_log_without_its_message_and_never_the_agent(caplog):
    async def fail(link):
        raise ConnectionError("MARKED")

    def scenario(session, _):
        session.hear(10, 12, stt_events="not JSON")
        session.reply(13)

    _, [span], _ = observed(scenario, fail)
    assert span.attributes["voice.audio_sent_ms"] == 1000
    assert [message.split()[-1] for message in caplog.messages] == [
        "JSONDecodeError",
        "ConnectionError",
    ]
