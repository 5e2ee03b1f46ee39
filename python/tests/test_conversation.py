"""What the Pipecat observer writes for a conversation's events. Times are seconds."""

import gc

import pytest
from opentelemetry import trace

from tokenglass.otel import _gc_pauses
from tokenglass.otel._conversation import Conversation
from tokenglass.otel._utterance import Exchange


class Call:
    """Plays Pipecat's part: it holds the current turn's span."""

    def __init__(self, tracer: trace.Tracer) -> None:
        self._tracer = tracer
        self.next_turn()
        self.events = Conversation(lambda: self.turn)

    def next_turn(self) -> None:
        self.turn = Exchange(self._tracer, self._tracer.start_span("turn").get_span_context())

    def say(self, start: float, end: float, *, transcript: float = 0.3, release: float = 0.6):
        self.events.speech_started(start)
        self.events.turn_started(start + 0.2)
        self.events.speech_ended(end, noticed_at=end + 0.2)
        self.events.transcript(end + transcript, is_final=True)
        self.events.released(end + release)


@pytest.fixture
def call(tracer):
    call = Call(tracer)
    yield call
    call.events.close(1000)
    assert not _gc_pauses._listeners


def seconds(span):
    return round(span.start_time / 1e9, 3), round(span.end_time / 1e9, 3)


def stated(exported, key):
    return [span.attributes[key] for span in exported("observed") if key in span.attributes]


def test_an_exchange_gets_its_moments_and_partials_under_its_turn(call, exported):
    call.events.speech_started(10)
    for at in (10.15, 11, 12.1, 12.2):
        call.events.transcript(at, is_final=False)
    call.events.speech_ended(12, noticed_at=12.2)
    call.events.transcript(12.3, is_final=True)
    call.events.released(12.6)
    call.events.audio_sent(13.5)

    timing, verdict = exported("observed")
    assert seconds(timing) == (12, 12)
    assert dict(timing.attributes) == pytest.approx(
        {
            "voice.speech_end_ms": 0,
            "voice.release_ms": 600,
            "voice.audio_sent_ms": 1500,
            "voice.partial_first_ms": 150,
            "voice.partials": 2,
        }
    )
    assert dict(verdict.attributes) == {"voice.split": False}
    assert timing.parent == verdict.parent == call.turn.span
    assert [seconds(span) for span in exported("vad")] == [(12, 12.6)]


def test_a_turn_held_for_its_transcript_is_not_charged_to_endpointing(call, exported):
    call.say(10, 12, transcript=0.9, release=0.901)
    call.events.audio_sent(14)
    assert [seconds(span) for span in exported("vad")] == [(12, 12.2)]
    assert stated(exported, "voice.partials") == []


@pytest.mark.parametrize(("pause", "is_split"), [(0.9, True), (4, False)])
def test_going_on_after_the_release_is_a_split_unless_it_is_impatience(
    call, exported, pause, is_split
):
    call.say(10, 12)
    call.say(12 + pause, 20)
    call.events.audio_sent(21)
    assert stated(exported, "voice.split") == [is_split]
    assert stated(exported, "voice.audio_sent_ms") == [1000]

    call.next_turn()
    call.say(30, 31)
    call.events.audio_sent(32)
    assert stated(exported, "voice.split") == [is_split, False]


def test_a_pause_that_the_agent_sat_out_is_no_split(call, exported):
    call.events.speech_started(10)
    call.events.speech_ended(11, noticed_at=11.2)
    call.say(11.4, 12)
    call.events.audio_sent(13)
    assert stated(exported, "voice.split") == [False]
    assert [seconds(span) for span in exported("vad")] == [(12, 12.6)]


def test_neither_a_greeting_nor_a_murmur_nor_a_second_reply_is_timed(call, exported):
    call.events.audio_sent(1)
    assert (exported("observed"), call.events.exchange) == ([], None)

    call.say(10, 12)
    call.events.audio_sent(13)
    call.events.speech_started(14)
    call.events.speech_ended(14.3, noticed_at=14.5)
    call.events.audio_sent(16)
    assert stated(exported, "voice.audio_sent_ms") == [1000]


def test_without_a_local_detector_no_end_of_speech_is_claimed_or_inherited(call, exported):
    call.say(3, 5)
    call.events.audio_sent(6)
    call.events.speech_started(190)
    call.events.speech_ended(190.3, noticed_at=190.5)
    call.next_turn()
    call.events.turn_started(200)
    call.events.released(201)
    call.events.audio_sent(201.7)
    assert dict(exported("observed")[2].attributes) == pytest.approx(
        {"voice.release_ms": 0, "voice.audio_sent_ms": 700}
    )
    assert len(exported("vad")) == 1


def test_a_tool_stays_under_the_turn_that_called_it(call, exported):
    first = call.turn
    call.say(10, 12)
    call.events.tool_started("1", "find_order", 13)
    call.events.tool_started("2", "never_returns", 13)
    call.next_turn()
    call.events.tool_ended("1", 14.2, "error")
    call.events.close(20)

    tools = exported("tool")
    assert [(seconds(span), *span.attributes.values()) for span in tools] == [
        ((13, 14.2), "find_order", "error"),
        ((13, 20), "never_returns", "cancelled"),
    ]
    assert [span.parent for span in tools] == [first.span] * 2
    assert (stated(exported, "voice.audio_sent_ms"), exported("llm")) == ([], [])


def test_a_speech_to_speech_model_is_timed_from_each_request(call, exported):
    call.events.is_speech_to_speech = True
    call.say(2, 10, release=0.5)
    call.events.tool_started("1", "find_order", 10.9)
    call.events.tool_ended("1", 12, "ok")
    call.events.model_answered(12.3)
    call.events.model_answered(12.4)
    call.events.model_ended(13, "ok")
    calls = [(seconds(span), span.attributes["llm.first_token_ms"]) for span in exported("llm")]
    assert calls == [((10.5, 10.9), pytest.approx(400)), ((12, 13), pytest.approx(300))]


def test_a_call_is_timed_again_only_where_its_first_chunk_held_no_text(call, exported):
    for asked_at, first_chunk in [(10, 0.399), (20, 0.01)]:
        call.events.model_opened(asked_at + first_chunk, asked_at=asked_at)
        call.events.model_wrote(asked_at + 0.4)
        call.events.model_wrote(asked_at + 0.6)
        call.events.model_ended(asked_at + 1, "ok")
    [span] = exported("llm")
    assert (seconds(span), span.attributes["llm.first_token_ms"]) == ((20, 21), pytest.approx(400))


def test_only_pauses_during_the_wait_are_reported(call, exported, monkeypatch):
    monkeypatch.setattr(_gc_pauses, "SHORTEST_PAUSE_NS", 0)
    gc.collect(0)
    call.say(10, 12)
    gc.collect(0)
    call.events.audio_sent(13)
    gc.collect(0)
    assert [span.parent for span in exported("gc")] == [call.turn.span]
