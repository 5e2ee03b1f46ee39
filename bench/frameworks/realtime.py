"""A stand-in for OpenAI's Realtime API: streaming transcription, or a speech-to-speech model."""

import asyncio
import base64
import itertools
from collections.abc import Callable
from typing import Any

import numpy as np
from aiohttp import web

from . import script

Json = dict[str, Any]

LOUD = 300
SPEECH_PER_PARTIAL = 0.3
TRANSCRIPTION = "conversation.item.input_audio_transcription"
USAGE = {"input_tokens": 120, "output_tokens": 9, "total_tokens": 129}


class RealtimeSession:
    def __init__(
        self,
        socket: web.WebSocketResponse,
        transcript: Callable[[], str],
        *,
        only_transcribes: bool,
    ) -> None:
        self._socket = socket
        self._transcript = transcript
        self._only_transcribes = only_transcribes
        self._ids = (f"id_{number}" for number in itertools.count())
        self._input_id = next(self._ids)
        self._last_item_id: str | None = None
        self._is_speaking = False
        self._silence = self._untranscribed = 0.0
        self._response: asyncio.Task[None] | None = None

    async def run(self) -> None:
        await self._send("session.created", session={})
        async for message in self._socket:
            match event := message.json():
                case {"type": "session.update"}:
                    await self._send("session.updated", session={})
                case {"type": "input_audio_buffer.append"}:
                    await self._hear(np.frombuffer(base64.b64decode(event["audio"]), np.int16))
                case {"type": "input_audio_buffer.commit"}:
                    await self._finish_transcript()
                case {"type": "conversation.item.create"}:
                    await self._add_item({"id": next(self._ids), **event["item"]})
                case {"type": "response.create"}:
                    metadata = event.get("response", {}).get("metadata")
                    self._response = asyncio.create_task(self._respond("", metadata))

    async def _send(self, kind: str, **fields: Any) -> None:
        if not self._socket.closed:
            await self._socket.send_json({"type": kind, "event_id": next(self._ids), **fields})

    async def _add_item(self, item: Json) -> None:
        await self._send("conversation.item.added", previous_item_id=self._last_item_id, item=item)
        self._last_item_id = item["id"]

    async def _hear(self, samples: Any) -> None:
        seconds = len(samples) / script.REPLY_RATE
        loud = np.flatnonzero(np.abs(samples) > LOUD)
        if not len(loud):
            self._silence += seconds
            if self._is_speaking and self._silence >= script.REALTIME_SILENCE:
                await self._take_turn()
            return
        self._silence = (len(samples) - loud[-1]) / script.REPLY_RATE
        self._untranscribed += seconds
        if self._only_transcribes and self._untranscribed >= SPEECH_PER_PARTIAL:
            await self._send_partial()
        elif not self._only_transcribes and not self._is_speaking:
            self._is_speaking = True
            started = "input_audio_buffer.speech_started"
            await self._send(started, audio_start_ms=0, item_id=self._input_id)
            if self._response:
                self._response.cancel()

    async def _send_partial(self) -> None:
        self._untranscribed = 0
        place = {"item_id": self._input_id, "content_index": 0}
        await self._send(f"{TRANSCRIPTION}.delta", delta=f"{script.MARK} ", **place)

    async def _finish_transcript(self) -> None:
        if self._only_transcribes:
            await self._send_partial()
        await asyncio.sleep(script.ASR_DELAY)
        place = {"item_id": self._input_id, "content_index": 0}
        await self._send(f"{TRANSCRIPTION}.completed", transcript=self._transcript(), **place)
        self._input_id = next(self._ids)

    async def _take_turn(self) -> None:
        self._is_speaking = False
        await self._send(
            "input_audio_buffer.speech_stopped", audio_end_ms=0, item_id=self._input_id
        )
        content = [{"type": "input_audio"}]
        item = {"id": self._input_id, "type": "message", "role": "user", "content": content}
        await self._add_item(item)
        self._response = asyncio.create_task(self._respond(self._transcript(), None))
        await self._finish_transcript()

    async def _respond(self, transcript: str, metadata: Json | None) -> None:
        delay, reply = script.answer(transcript)
        response: Json = {
            "id": next(self._ids),
            "metadata": metadata,
            "status": "cancelled",
            "output": [],
        }
        await self._send("response.created", response=response | {"status": "in_progress"})
        try:
            await asyncio.sleep(delay)
            await self._send_output({"response_id": response["id"], "output_index": 0}, reply)
            response["status"] = "completed"
        finally:
            await self._send("response.done", response=response | {"usage": USAGE})

    async def _send_output(self, place: Json, reply: str | None) -> None:
        item: Json = {"id": next(self._ids), "type": "message", "role": "assistant", "content": []}
        call = {"call_id": "call_1", "arguments": f'{{"name": "{script.MARK}"}}'}
        if reply is None:
            item = {"id": item["id"], "type": "function_call", "name": script.TOOL, **call}
        await self._send("response.output_item.added", item=item, **place)
        await self._add_item(item)
        place = place | {"item_id": item["id"], "content_index": 0}
        if reply is None:
            await self._send("response.function_call_arguments.done", **call, **place)
        else:
            audio = base64.b64encode(script.spoken_reply(reply)).decode()
            await self._send("response.output_audio.delta", delta=audio, **place)
            await self._send("response.output_audio_transcript.delta", delta=reply, **place)
        await self._send("response.output_item.done", item=item, **place)
