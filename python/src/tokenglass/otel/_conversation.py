"""Follows the events of a Pipecat conversation and writes spans. Times are Unix seconds.

It knows nothing of Pipecat's frames, so that it runs and is tested without Pipecat.
"""

from collections.abc import Callable

from opentelemetry import trace

from tokenglass.otel._utterance import PROMPTLY, Exchange, Utterance, to_ns


class Conversation:
    def __init__(self, current_exchange: Callable[[], Exchange | None]) -> None:
        self._current_exchange = current_exchange
        self._utterance: Utterance | None = None
        # Where the latest utterance was released. The page is told of it.
        self.exchange: Exchange | None = None
        self._judged: Exchange | None = None
        self._tools: dict[str, trace.Span] = {}
        self._call: trace.Span | None = None
        # When the latest call began and gave its first chunk, until its first text.
        self._opening: tuple[float, float] | None = None
        self.is_speech_to_speech = False
        # When a speech-to-speech model was last given something to answer.
        self._asked_at: float | None = None

    def speech_started(self, at: float) -> None:
        if self._utterance and self._utterance.goes_on_at(at):
            self._utterance.note_resumption()
        else:
            self._begin(at)

    def turn_started(self, at: float) -> None:
        """The only sign of speech where a service, and no local detector, finds the turns."""
        if not (self._utterance and self._utterance.goes_on_at(at)):
            self._begin(at)

    def speech_ended(self, at: float, *, noticed_at: float) -> None:
        if self._utterance:
            self._utterance.ended_at, self._utterance.end_noticed_at = at, noticed_at

    def transcript(self, at: float, *, is_final: bool) -> None:
        if self._utterance and is_final:
            self._utterance.transcribed_at = at
        elif self._utterance:
            self._utterance.note_partial(at)

    def released(self, at: float) -> None:
        if self._utterance and self._utterance.released_at is None:
            self._utterance.released_at = self._asked_at = at
            self.exchange = self._current_exchange()

    def audio_sent(self, at: float) -> None:
        if self._utterance and self._utterance.released_at is not None:
            self._finish(audio_sent_at=at)
            self._judge_split(at, is_split=False)

    def tool_started(self, call_id: str, name: str, at: float) -> None:
        if self.is_speech_to_speech and not self._tools and self._call is None:
            self.model_answered(at)
            self.model_ended(at, "ok")
        if call_id not in self._tools and (exchange := self._current_exchange()):
            self._tools[call_id] = exchange.start("tool", at, {"gen_ai.tool.name": name})

    def tool_ended(self, call_id: str, at: float, outcome: str) -> None:
        if span := self._tools.pop(call_id, None):
            _end(span, at, outcome)
            self._asked_at = at

    def model_answered(self, at: float) -> None:
        """A speech-to-speech model gave output. Pipecat 1.15 has no span that times it."""
        self.is_speech_to_speech = True
        if self._call is None and self._asked_at is not None and self.exchange:
            self._start_call(self.exchange, self._asked_at, at)
            self._asked_at = None

    def model_opened(self, at: float, *, asked_at: float) -> None:
        self._opening = None if self.is_speech_to_speech else (asked_at, at)

    def model_wrote(self, at: float) -> None:
        """Pipecat's span stops at the first chunk. Where text came later, ours times that."""
        if self._opening is None or self._call:
            return
        (asked_at, opened_at), self._opening = self._opening, None
        if at - opened_at > PROMPTLY and (exchange := self._current_exchange()):
            self._start_call(exchange, asked_at, at)

    def model_ended(self, at: float, outcome: str) -> None:
        self._opening = None
        if self._call:
            _end(self._call, at, outcome)
            self._call = None

    def close(self, at: float) -> None:
        self._finish(audio_sent_at=None)
        self.model_ended(at, "cancelled")
        for call_id in list(self._tools):
            self.tool_ended(call_id, at, "cancelled")

    def _begin(self, at: float) -> None:
        if self._utterance and self._utterance.is_cut_by_speech_at(at):
            self._judge_split(at, is_split=True)
        self._finish(audio_sent_at=None)
        self._utterance, self._asked_at = Utterance(at), None

    def _start_call(self, exchange: Exchange, asked_at: float, answered_at: float) -> None:
        first_token = {"llm.first_token_ms": (answered_at - asked_at) * 1000}
        self._call = exchange.start("llm", asked_at, first_token)

    def _finish(self, *, audio_sent_at: float | None) -> None:
        utterance, self._utterance = self._utterance, None
        if utterance:
            utterance.close()
            if utterance.released_at is not None and self.exchange:
                utterance.report(self.exchange, audio_sent_at=audio_sent_at)

    def _judge_split(self, at: float, *, is_split: bool) -> None:
        """Pipecat keeps both halves of a split utterance in one turn, which gets one verdict."""
        if self.exchange and self.exchange != self._judged:
            self.exchange.write("observed", at, at, {"voice.split": is_split})
            self._judged = self.exchange


def _end(span: trace.Span, at: float, outcome: str) -> None:
    span.set_attribute("tokenglass.outcome", outcome)
    span.end(to_ns(at))
