"""A Pipecat voice agent over a WebSocket, and the page that talks to it."""

import json
import os
from pathlib import Path

from fastapi import FastAPI, WebSocket
from fastapi.responses import FileResponse, HTMLResponse
from opentelemetry.exporter.otlp.proto.http.trace_exporter import OTLPSpanExporter
from pipecat.audio.vad.silero import SileroVADAnalyzer
from pipecat.frames import frames
from pipecat.pipeline.pipeline import Pipeline
from pipecat.pipeline.worker import PipelineParams, PipelineWorker
from pipecat.processors.aggregators.llm_context import LLMContext
from pipecat.processors.aggregators.llm_response_universal import (
    LLMContextAggregatorPair,
    LLMUserAggregatorParams,
)
from pipecat.processors.frame_processor import FrameProcessor
from pipecat.serializers.base_serializer import FrameSerializer
from pipecat.services.openai.llm import OpenAILLMService
from pipecat.services.openai.stt import OpenAISTTService
from pipecat.services.openai.tts import OpenAITTSService
from pipecat.transports.websocket.fastapi import FastAPIWebsocketParams, FastAPIWebsocketTransport
from pipecat.turns.user_stop import SpeechTimeoutUserTurnStopStrategy
from pipecat.turns.user_turn_strategies import UserTurnStrategies
from pipecat.utils.tracing.setup import setup_tracing
from pipecat.workers.runner import WorkerRunner

from tokenglass.pipecat import observe

HERE = Path(__file__).parent
COLLECTOR = os.environ.get("TOKENGLASS_COLLECTOR", "http://127.0.0.1:4318")
BASE_URL = os.environ.get("MODEL_BASE_URL", f"{COLLECTOR}/demo/voice/v1")
API_KEY = os.environ.get("MODEL_API_KEY", "none")
MICROPHONE_RATE = 16_000

setup_tracing("pipecat-example", OTLPSpanExporter(f"{COLLECTOR}/v1/traces"))
app = FastAPI()


@app.get("/", response_class=HTMLResponse)
def page() -> str:
    return (HERE / "index.html").read_text().replace("COLLECTOR", COLLECTOR)


@app.get("/microphone.js")
def microphone_worklet() -> FileResponse:
    return FileResponse(HERE / "microphone.js")


@app.websocket("/call")
async def call(socket: WebSocket) -> None:
    asr = OpenAISTTService.Settings(model=os.environ.get("ASR_MODEL", "simulated-asr"))
    llm = OpenAILLMService.Settings(model=os.environ.get("MODEL", "simulated-chat"))
    tts = OpenAITTSService.Settings(model=os.environ.get("TTS_MODEL", "simulated-tts"))
    context = LLMContext([{"role": "user", "content": "Greet me. Keep all your replies short."}])
    user, assistant = LLMContextAggregatorPair(context, user_params=turn_taking())
    await converse(
        socket,
        OpenAISTTService(base_url=BASE_URL, api_key=API_KEY, settings=asr),
        user,
        OpenAILLMService(base_url=BASE_URL, api_key=API_KEY, settings=llm),
        OpenAITTSService(base_url=BASE_URL, api_key=API_KEY, settings=tts),
        assistant=assistant,
    )


def turn_taking() -> LLMUserAggregatorParams:
    stop = SpeechTimeoutUserTurnStopStrategy(user_speech_timeout=0.4)
    return LLMUserAggregatorParams(
        vad_analyzer=SileroVADAnalyzer(), user_turn_strategies=UserTurnStrategies(stop=[stop])
    )


async def converse(socket: WebSocket, *stages: FrameProcessor, assistant: FrameProcessor) -> None:
    await socket.accept()
    audio = FastAPIWebsocketParams(audio_in_enabled=True, audio_out_enabled=True, serializer=Pcm())
    transport = FastAPIWebsocketTransport(socket, audio)
    worker = PipelineWorker(
        Pipeline([transport.input(), *stages, transport.output(), assistant]),
        params=PipelineParams(enable_metrics=True, enable_usage_metrics=True),
        enable_tracing=True,
    )
    observe(worker)

    async def hang_up(*_: object) -> None:
        await worker.cancel()

    transport.add_event_handler("on_client_disconnected", hang_up)
    await worker.queue_frame(frames.LLMRunFrame())
    runner = WorkerRunner(handle_sigint=False)
    await runner.add_workers(worker)
    await runner.run()


class Pcm(FrameSerializer):
    """Audio as bare 16-bit samples, at 16 kHz in and 24 kHz out. Everything else is JSON."""

    async def serialize(self, frame: frames.Frame) -> str | bytes | None:
        match frame:
            case frames.OutputAudioRawFrame():
                return bytes(frame.audio)
            case frames.InterruptionFrame():
                return json.dumps({"type": "interruption"})
            case frames.OutputTransportMessageUrgentFrame(message={"type": "server-message"}):
                return json.dumps(frame.message)
        return None

    async def deserialize(self, data: str | bytes) -> frames.Frame | None:
        if isinstance(data, str):
            return None
        return frames.InputAudioRawFrame(data, MICROPHONE_RATE, 1)
