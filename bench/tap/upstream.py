"""A model that writes its own clock into each token, and a collector that takes anything."""

import asyncio
import json
import re
import sys
import time

PREFILL_S = 0.03
GAP_S = 0.01
TOKENS = 20

# A request with this header gets a long reply, which then stays open.
HOLD_HEADER = "x-hold"
HELD_WRITES = 10
HELD_TOKENS_PER_WRITE = 10
LAST_HELD_TOKEN = "holding"

STREAM_HEAD = (
    b"HTTP/1.1 200 OK\r\ncontent-type: text/event-stream\r\ntransfer-encoding: chunked\r\n\r\n"
)


def frame(delta: dict[str, str], finish_reason: str | None = None) -> bytes:
    choice = {"index": 0, "delta": delta, "logprobs": None, "finish_reason": finish_reason}
    envelope = {"id": "chatcmpl-" + "0" * 29, "object": "chat.completion.chunk", "created": 1}
    return f"data: {json.dumps(envelope | {'model': 'bench', 'choices': [choice]})}\n\n".encode()


def chunk(data: bytes) -> bytes:
    return b"%x\r\n%b\r\n" % (len(data), data)


async def stream(writer: asyncio.StreamWriter, asked_at: int) -> None:
    writer.write(STREAM_HEAD + chunk(frame({"role": "assistant", "content": ""})))
    template = frame({"content": "<%d %d>"})
    for index in range(TOKENS):
        await asyncio.sleep(GAP_S if index else PREFILL_S)
        writer.write(chunk(template % (asked_at, time.monotonic_ns())))
    await asyncio.sleep(GAP_S)
    writer.write(chunk(frame({}, "stop") + b"data: [DONE]\n\n") + chunk(b""))


async def hold(writer: asyncio.StreamWriter) -> None:
    writer.write(STREAM_HEAD)
    tokens = chunk(frame({"content": "token "})) * HELD_TOKENS_PER_WRITE
    for _ in range(HELD_WRITES):
        writer.write(tokens)
        await asyncio.sleep(0.3)
    writer.write(chunk(frame({"content": LAST_HELD_TOKEN})))


async def answer(reader: asyncio.StreamReader, writer: asyncio.StreamWriter) -> None:
    try:
        while True:
            head = (await reader.readuntil(b"\r\n\r\n")).decode().lower()
            length = re.search(r"content-length: (\d+)", head)
            await reader.readexactly(int(length[1]) if length else 0)
            if "/chat/completions" not in head:
                writer.write(b"HTTP/1.1 200 OK\r\ncontent-length: 0\r\n\r\n")
            elif HOLD_HEADER in head:
                await hold(writer)
            else:
                await stream(writer, time.monotonic_ns())
    except (asyncio.IncompleteReadError, ConnectionError):
        writer.close()


async def serve(port: int) -> None:
    server = await asyncio.start_server(answer, "127.0.0.1", port, backlog=4096)
    await server.serve_forever()


if __name__ == "__main__":
    asyncio.run(serve(int(sys.argv[1])))
