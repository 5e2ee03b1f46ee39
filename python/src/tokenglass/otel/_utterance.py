"""What a voice framework's own spans leave out about an utterance. Times are Unix seconds."""

from collections import deque
from contextlib import ExitStack
from dataclasses import dataclass

from opentelemetry import trace
from opentelemetry.util.types import Attributes, AttributeValue

from tokenglass.otel._gc_pauses import Pause, record_pauses

# What follows an event this soon was set off by it.
PROMPTLY = 0.05
# Someone who speaks again after a longer silence has lost patience, and was not cut off.
LONGEST_PAUSE_IN_A_SENTENCE = 2.0
MOST_PARTIALS = 1000


@dataclass(frozen=True)
class Exchange:
    """The framework's span of one utterance and its reply, under which ours go."""

    tracer: trace.Tracer
    span: trace.SpanContext

    def start(self, name: str, at: float, attributes: Attributes = None) -> trace.Span:
        parent = trace.set_span_in_context(trace.NonRecordingSpan(self.span))
        return self.tracer.start_span(name, parent, attributes=attributes, start_time=to_ns(at))

    def write(self, name: str, start: float, end: float, attributes: Attributes = None) -> None:
        self.start(name, start, attributes).end(to_ns(max(start, end)))


def to_ns(seconds: float) -> int:
    return round(seconds * 1e9)


class Utterance:
    """A person's speech, up to the first audio of its reply. It must be closed."""

    def __init__(self, started_at: float) -> None:
        self._started_at = started_at
        self.ended_at: float | None = None
        self.end_noticed_at: float | None = None
        self.transcribed_at: float | None = None
        self.released_at: float | None = None
        self.asr_model: str | None = None
        self._first_partial_at: float | None = None
        self._partial_times: deque[float] = deque(maxlen=MOST_PARTIALS)
        self._pauses: list[Pause] = []
        self._listening = ExitStack()
        self._listening.enter_context(record_pauses(self._pauses))

    def note_partial(self, at: float) -> None:
        self._first_partial_at = self._first_partial_at or at
        self._partial_times.append(at)

    def note_resumption(self) -> None:
        self.ended_at = self.end_noticed_at = self.transcribed_at = self.released_at = None

    def goes_on_at(self, at: float) -> bool:
        """Whether speech at `at` belongs to it. A murmur that started no turn is soon forgotten."""
        return (
            self.released_at is None and at - (self.ended_at or at) <= LONGEST_PAUSE_IN_A_SENTENCE
        )

    def is_cut_by_speech_at(self, at: float) -> bool:
        """Whether the agent took its turn in a pause of a sentence that goes on at `at`."""
        if self.released_at is None:
            return False
        return at - (self.ended_at or self.released_at) <= LONGEST_PAUSE_IN_A_SENTENCE

    def close(self) -> None:
        self._listening.close()

    def report(self, exchange: Exchange, *, audio_sent_at: float | None) -> None:
        """Writes the spans of an utterance that the agent answered or set out to, and closes it."""
        self.close()
        origin = self.ended_at or self.released_at
        if origin is None:
            return
        if self.ended_at and (decided_at := self._decided_at()):
            exchange.write("vad", self.ended_at, decided_at)
        moments = {
            "voice.speech_end_ms": self.ended_at,
            "voice.release_ms": self.released_at,
            "voice.audio_sent_ms": audio_sent_at,
        }
        attributes = {key: (at - origin) * 1000 for key, at in moments.items() if at is not None}
        exchange.write("observed", origin, origin, {**attributes, **self._recognition(origin)})
        for started_ns, length_ns in self._pauses:
            exchange.write("gc", started_ns / 1e9, (started_ns + length_ns) / 1e9)

    def _decided_at(self) -> float | None:
        """Frameworks hold the turn for its transcript. That wait is not the endpointer's."""
        if self.released_at is None or self.transcribed_at is None:
            return self.released_at or self.end_noticed_at
        waited_for_transcript = 0 <= self.released_at - self.transcribed_at < PROMPTLY
        return self.end_noticed_at if waited_for_transcript else self.released_at

    def _recognition(self, speech_end: float) -> dict[str, AttributeValue]:
        attributes: dict[str, AttributeValue] = {}
        if self.asr_model:
            attributes["voice.asr_model"] = self.asr_model
        # A recogniser that sends no partials has no count of them, rather than a perfect one.
        if self._first_partial_at is not None:
            attributes["voice.partials"] = sum(at > speech_end for at in self._partial_times)
            first = self._first_partial_at - self._started_at
            attributes["voice.partial_first_ms"] = first * 1000
        return attributes
