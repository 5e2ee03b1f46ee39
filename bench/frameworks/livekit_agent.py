"""The LiveKit example's session and two others, with a WebSocket in place of a room."""

import asyncio
import time
from contextvars import ContextVar

from agent import API_KEY, BASE_URL, TURN_TAKING, new_session, start_tracing
from fastapi import FastAPI, WebSocket
from livekit import rtc
from livekit.agents import Agent, AgentSession, function_tool, inference
from livekit.agents.utils import http_context
from livekit.agents.voice import io
from livekit.plugins import openai

from . import script
from .garbage import collect_slowly

app = FastAPI()
_socket: ContextVar[WebSocket] = ContextVar("socket")


async def _send(link: str) -> None:
    await _socket.get().send_json({"type": "server-message", "data": {"traceparent": link}})


# The example keeps content out of its spans. Here it stays in, to show that none is stored.
start_tracing(_send, allow_pii=True)


@function_tool
async def find_order(name: str) -> str:
    """Finds the order of the person with this name."""
    await collect_slowly(within=script.TOOL_DELAY)
    return script.MARK


@app.websocket("/call")
async def call(socket: WebSocket) -> None:
    await _converse(socket, new_session())


@app.websocket("/streaming")
async def streaming(socket: WebSocket) -> None:
    session = AgentSession[None](
        # The plugin commits the audio itself only for a model whose name starts like this.
        stt=openai.STT(base_url=BASE_URL, api_key=API_KEY, model="gpt-realtime-whisper-simulated"),
        llm=openai.LLM(base_url=BASE_URL, api_key=API_KEY, model="simulated-chat"),
        tts=openai.TTS(base_url=BASE_URL, api_key=API_KEY, model="simulated-tts"),
        turn_handling=TURN_TAKING | {"endpointing": {"min_delay": 0.7}},
        aec_warmup_duration=None,
    )
    await _converse(socket, session)


@app.websocket("/realtime")
async def realtime(socket: WebSocket, vad: bool = True) -> None:
    model = openai.realtime.RealtimeModel(
        base_url=BASE_URL, api_key=API_KEY, model="simulated-realtime"
    )
    session = AgentSession[None](
        llm=model,
        vad=inference.VAD(model="silero") if vad else None,
        turn_handling=TURN_TAKING | {"turn_detection": "realtime_llm"},
        aec_warmup_duration=None,
    )
    await _converse(socket, session)


async def _converse(socket: WebSocket, session: AgentSession[None]) -> None:
    await socket.accept()
    _socket.set(socket)
    microphone = _Microphone()
    session.input.audio, session.output.audio = microphone, _Speaker(socket)
    async with http_context.open(), session:
        await session.start(Agent(instructions=f"{script.MARK} prompt", tools=[find_order]))
        session.generate_reply()
        async for pcm in socket.iter_bytes():
            microphone.frames.put_nowait(
                rtc.AudioFrame(pcm, script.MICROPHONE_RATE, 1, len(pcm) // 2)
            )


class _Microphone(io.AudioInput):
    def __init__(self) -> None:
        super().__init__(label="caller")
        self.frames: asyncio.Queue[rtc.AudioFrame] = asyncio.Queue()

    async def __anext__(self) -> rtc.AudioFrame:
        return await self.frames.get()


class _Speaker(io.AudioOutput):
    """Sends audio at once, and says that it has been played when it would have been."""

    def __init__(self, socket: WebSocket) -> None:
        capabilities = io.AudioOutputCapabilities(pause=False)
        super().__init__(label="caller", capabilities=capabilities, sample_rate=script.REPLY_RATE)
        self._socket = socket
        self._started_at: float | None = None
        self._length = 0.0
        self._ending: asyncio.TimerHandle | None = None
        self._telling: asyncio.Task[None] | None = None

    async def capture_frame(self, frame: rtc.AudioFrame) -> None:
        await super().capture_frame(frame)
        if self._started_at is None:
            self._started_at, self._length = time.time(), 0
            self.on_playback_started(created_at=self._started_at)
        self._length += frame.duration
        await self._socket.send_bytes(bytes(frame.data))

    def flush(self) -> None:
        super().flush()
        if self._started_at is not None and self._ending is None:
            left = self._started_at + self._length - time.time()
            self._ending = asyncio.get_running_loop().call_later(left, self._finish, False)

    def clear_buffer(self) -> None:
        if self._started_at is not None:
            self._telling = asyncio.create_task(self._socket.send_json({"type": "interruption"}))
            self._finish(True)

    def _finish(self, interrupted: bool) -> None:
        played = min(self._length, time.time() - (self._started_at or 0))
        if self._ending:
            self._ending.cancel()
        self._started_at = self._ending = None
        self.on_playback_finished(playback_position=played, interrupted=interrupted)
