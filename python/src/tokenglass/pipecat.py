"""Adds to Pipecat's spans what they lack, and tells the page which span its turn belongs to."""

import logging
import time
from collections.abc import Awaitable, Callable

from opentelemetry import trace
from pipecat.frames import frames
from pipecat.metrics.metrics import TTFBMetricsData
from pipecat.observers.base_observer import BaseObserver, FramePushed
from pipecat.pipeline.worker import PipelineWorker
from pipecat.processors.frame_processor import FrameDirection
from pipecat.processors.frameworks.rtvi import RTVIServerMessageFrame
from pipecat.services.llm_service import LLMService

from tokenglass.otel._conversation import Conversation
from tokenglass.otel._turn import traceparent
from tokenglass.otel._utterance import Exchange

__all__ = ["observe"]

Send = Callable[[str], Awaitable[object]]

_log = logging.getLogger("tokenglass")


def observe(worker: PipelineWorker, *, send: Send | None = None) -> None:
    """Call before the worker runs.

    `send` takes each exchange's `traceparent` to the page. By default that goes as the RTVI server
    message `{"traceparent": …}`, which telephony serializers leave out.
    """
    turns = worker.turn_trace_observer
    if turns is None:
        raise ValueError("tokenglass needs PipelineWorker(enable_tracing=True), with turn tracking")
    tracer = trace.get_tracer("tokenglass")

    def current_exchange() -> Exchange | None:
        span = turns.get_current_turn_context()
        return Exchange(tracer, span) if span else None

    async def send_by_rtvi(link: str) -> None:
        # Without RTVI, nothing reads this frame.
        await worker.queue_frame(RTVIServerMessageFrame(data={"traceparent": link}))

    worker.add_observer(_Observer(Conversation(current_exchange), send or send_by_rtvi))


class _Observer(BaseObserver):
    def __init__(self, conversation: Conversation, send: Send) -> None:
        super().__init__(observe_every_push=False)
        self._conversation = conversation
        self._send = send
        self._announced: Exchange | None = None

    async def on_push_frame(self, data: FramePushed) -> None:
        # A broadcast is two frames, one each way.
        is_copy = data.frame.broadcast_sibling_id and data.direction == FrameDirection.UPSTREAM
        if is_copy or isinstance(data.frame, frames.InputAudioRawFrame):
            return
        try:
            self._note(data)
            exchange = self._conversation.exchange
            if exchange and exchange != self._announced:
                self._announced = exchange
                await self._send(traceparent(exchange.span))
        except Exception as error:
            # Pipecat would stop calling us, and queue every later frame without bound.
            _log.warning("the Pipecat observer failed with %s", type(error).__qualname__)

    async def cleanup(self) -> None:
        self._conversation.close(time.time())
        await super().cleanup()

    def _note(self, data: FramePushed) -> None:
        conversation = self._conversation
        # Observers hear of a frame through a queue, so later than it was pushed.
        at = time.time() - (data.source.get_clock().get_time() - data.timestamp) / 1e9
        is_from_model = isinstance(data.source, LLMService)
        match frame := data.frame:
            case frames.VADUserStartedSpeakingFrame():
                conversation.speech_started(frame.timestamp - frame.start_secs)
            case frames.VADUserStoppedSpeakingFrame():
                ended_at = frame.timestamp - frame.stop_secs
                conversation.speech_ended(ended_at, noticed_at=frame.timestamp)
            case frames.UserStartedSpeakingFrame():
                conversation.turn_started(at)
            case frames.UserStoppedSpeakingFrame():
                conversation.released(at)
            # A speech-to-speech model starts on its reply without waiting for Pipecat's verdict.
            case frames.ProposedUserStoppedSpeakingFrame() if is_from_model:
                conversation.is_speech_to_speech = True
                conversation.released(at)
            case frames.InterimTranscriptionFrame():
                conversation.transcript(at, is_final=False)
            case frames.TranscriptionFrame():
                conversation.transcript(at, is_final=True)
            case frames.BotStartedSpeakingFrame():
                conversation.audio_sent(at)
            case frames.FunctionCallInProgressFrame():
                conversation.tool_started(frame.tool_call_id, frame.function_name, at)
            case frames.FunctionCallResultFrame():
                if frame.properties is None or frame.properties.is_final:
                    conversation.tool_ended(
                        frame.tool_call_id, at, "error" if frame.error else "ok"
                    )
            case frames.FunctionCallCancelFrame():
                # Only a timeout asks the model to go on.
                outcome = "error" if frame.run_llm else "interrupted"
                conversation.tool_ended(frame.tool_call_id, at, outcome)
            case frames.TTSAudioRawFrame() if is_from_model:
                conversation.model_answered(at)
            case frames.MetricsFrame(data=[TTFBMetricsData(value=ttfb)]) if is_from_model:
                conversation.model_opened(at, asked_at=at - ttfb)
            case frames.LLMTextFrame():
                conversation.model_wrote(at)
            case frames.LLMFullResponseEndFrame():
                conversation.model_ended(at, "ok")
            case frames.InterruptionFrame():
                conversation.model_ended(at, "interrupted")
