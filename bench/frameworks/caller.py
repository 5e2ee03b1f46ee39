"""Talks to an agent over a WebSocket in real time, and times each silence on its own clock."""

import asyncio
import itertools
import time
from typing import Any

import aiohttp

from . import script
from .services import Services

FRAME_SECONDS = 0.02
FRAME_BYTES = int(script.MICROPHONE_RATE * FRAME_SECONDS) * 2
SPLITTING_PAUSE = 1.2
LISTENS_BEFORE_CUTTING_IN = 1.0
QUIET_AFTER_A_REPLY = 0.8
# Pipecat calls a turn interrupted if the call ends within 2.5 s of its reply.
QUIET_BEFORE_HANGING_UP = 2.5
PATIENCE = 20


class Caller:
    def __init__(self, socket: aiohttp.ClientWebSocketResponse, services: Services) -> None:
        self._socket = socket
        self._services = services
        self._unsaid = b""
        self._has_finished = asyncio.Event()
        self._finished_at = 0.0
        self._audio_arrived: asyncio.Future[float] = asyncio.Future()
        self._plays_until = 0.0
        self._link: str | None = None

    async def converse(self, steps: list[script.Step]) -> list[dict[str, Any]]:
        """For each step, the silence that the caller sat through and the span that it was told."""
        duties = [asyncio.create_task(self._send_frames()), asyncio.create_task(self._listen())]
        await asyncio.wait_for(self._audio_arrived, PATIENCE)
        await self._hear_out()
        exchanges = [await self._exchange(step) for step in steps]
        await asyncio.sleep(QUIET_BEFORE_HANGING_UP)
        for duty in duties:
            duty.cancel()
        return exchanges

    async def _exchange(self, step: script.Step) -> dict[str, Any]:
        self._link = None
        for index, phrase in enumerate(step.phrases):
            await asyncio.sleep(SPLITTING_PAUSE if index else 0)
            self._services.said = phrase
            self._unsaid = script.speech(phrase, script.MICROPHONE_RATE)
            self._has_finished.clear()
            await self._has_finished.wait()
        self._audio_arrived = asyncio.Future()
        arrived_at = await asyncio.wait_for(self._audio_arrived, PATIENCE)
        await (asyncio.sleep(LISTENS_BEFORE_CUTTING_IN) if step.is_cut_in_on else self._hear_out())
        return {
            "step": step.name,
            "silence_ms": round((arrived_at - self._finished_at) * 1000, 3),
            "span_id": self._link and self._link.split("-")[2],
        }

    async def _hear_out(self) -> None:
        while (left := self._plays_until + QUIET_AFTER_A_REPLY - time.monotonic()) > 0:
            await asyncio.sleep(left)

    async def _send_frames(self) -> None:
        started_at = time.monotonic()
        for number in itertools.count(1):
            await asyncio.sleep(started_at + number * FRAME_SECONDS - time.monotonic())
            frame, self._unsaid = self._unsaid[:FRAME_BYTES], self._unsaid[FRAME_BYTES:]
            await self._socket.send_bytes(frame.ljust(FRAME_BYTES, b"\0"))
            if frame and not self._unsaid:
                self._finished_at = time.monotonic()
                self._has_finished.set()

    async def _listen(self) -> None:
        async for message in self._socket:
            now = time.monotonic()
            if message.type == aiohttp.WSMsgType.BINARY:
                seconds = len(message.data) / 2 / script.REPLY_RATE
                self._plays_until = max(self._plays_until, now) + seconds
                if not self._audio_arrived.done():
                    self._audio_arrived.set_result(now)
            elif message.json()["type"] == "interruption":
                self._plays_until = now
            else:
                self._link = message.json()["data"]["traceparent"]
