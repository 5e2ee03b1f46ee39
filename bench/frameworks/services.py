"""Stand-ins for OpenAI's transcription, chat and speech routes, with planted delays."""

import asyncio
import json
from contextlib import suppress
from typing import Any

from aiohttp import web

from . import script
from .realtime import RealtimeSession

USAGE = {"prompt_tokens": 120, "completion_tokens": 9, "total_tokens": 129}


class Services:
    def __init__(self) -> None:
        # The recogniser is deaf: the caller tells it what was said.
        self.said = script.QUESTION.phrases[0]

    def routes(self) -> list[web.RouteDef]:
        return [
            web.post("/v1/audio/transcriptions", self._transcribe),
            web.post("/v1/chat/completions", _chat),
            web.post("/v1/audio/speech", _speak),
            web.get("/v1/realtime", self._realtime),
        ]

    def _transcript(self) -> str:
        return f"{script.MARK} {self.said}"

    async def _transcribe(self, request: web.Request) -> web.Response:
        await request.read()
        await asyncio.sleep(script.ASR_DELAY)
        return web.json_response({"text": self._transcript()})

    async def _realtime(self, request: web.Request) -> web.WebSocketResponse:
        socket = web.WebSocketResponse()
        await socket.prepare(request)
        only_transcribes = request.query.get("intent") == "transcription"
        await RealtimeSession(socket, self._transcript, only_transcribes=only_transcribes).run()
        return socket


async def _speak(request: web.Request) -> web.Response:
    text = (await request.json())["input"]
    await asyncio.sleep(script.TTS_DELAY)
    headers = {"content-type": "audio/pcm", "x-request-id": "1"}
    return web.Response(body=script.spoken_reply(text), headers=headers)


async def _chat(request: web.Request) -> web.StreamResponse:
    body = await request.json()
    transcript = str(body["messages"][-1].get("content"))
    delay, reply = script.answer(transcript)
    response = web.StreamResponse(headers={"content-type": "text/event-stream"})
    await response.prepare(request)

    async def send(**fields: Any) -> None:
        chunk = {"id": "1", "object": "chat.completion.chunk", "created": 0, "model": body["model"]}
        await response.write(f"data: {json.dumps(chunk | fields)}\n\n".encode())

    async def send_delta(finish_reason: str | None = None, **delta: Any) -> None:
        await send(choices=[{"index": 0, "delta": delta, "finish_reason": finish_reason}])

    if transcript.endswith(script.EARLY_ROLE.phrases[0]):
        await send_delta(role="assistant")
    await asyncio.sleep(delay)
    # An interrupted agent hangs up.
    with suppress(ConnectionError):
        await send_delta(role="assistant")
        if reply is None:
            function = {"name": script.TOOL, "arguments": json.dumps({"name": script.MARK})}
            call = {"index": 0, "id": "call_1", "type": "function", "function": function}
            await send_delta(tool_calls=[call])
        for word in (reply or "").split():
            await send_delta(content=f"{word} ")
            await asyncio.sleep(script.TOKEN_GAP)
        await send_delta("stop" if reply else "tool_calls")
        await send(choices=[], usage=USAGE)
        await response.write(b"data: [DONE]\n\n")
    return response
