"""The limits of the tap. Past each, traffic still passes and only figures go missing."""

import gzip
import random
import re
import threading
import time
from collections.abc import Iterator
from contextlib import contextmanager
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from typing import Any

from .case import case, edge, expect
from .connections import status_for_head
from .evidence import compact, new_id
from .program import Program, running

PATH = "/v1/chat/completions"
ENDING = b'data: {"choices":[{"delta":{},"finish_reason":"stop"}]}\n\ndata: [DONE]\n\n'
MOST_MEGABYTES = 200


def frame(size: int) -> bytes:
    """Its line has `size` bytes."""
    return b'data: {"choices":[{"delta":{"content":"'.ljust(size - 5, b"a") + b'"}}]}\n\n'


class Model(BaseHTTPRequestHandler):
    """Replies with the frames that the request's headers ask for. As a collector, it is down."""

    def do_POST(self) -> None:
        self.rfile.read(int(self.headers["content-length"]))
        if self.path != PATH:
            return self.send_error(503)
        body = frame(int(self.headers["frame"] or 50)) * int(self.headers["frames"] or 1) + ENDING
        self.send_response(200)
        self.send_header("content-type", "text/event-stream")
        if self.headers["accept-encoding"] == "gzip":
            self.send_header("content-encoding", "gzip")
            body = gzip.compress(body)
        self.send_header("content-length", str(len(body)))
        self.end_headers()
        self.wfile.write(body)

    def do_GET(self) -> None:
        self.send_error(404)

    def log_message(self, *_: Any, **__: Any) -> None:
        pass


@contextmanager
def tapping(collector: Program | None) -> Iterator[Program]:
    with ThreadingHTTPServer(("127.0.0.1", 0), Model) as model:
        threading.Thread(target=model.serve_forever, daemon=True).start()
        url = f"http://127.0.0.1:{model.server_port}"
        spans_to = collector.url if collector else url
        with running("tap", "--upstream", url, "--collector", spans_to) as tap:
            yield tap
            assert (peak := tap.megabytes("VmHWM")) < MOST_MEGABYTES, f"the tap took {peak} MB"
        model.shutdown()


def prompt(text: str = "") -> bytes:
    return compact({"model": "m", "stream": True, "messages": [{"role": "user", "content": text}]})


def ask(tap: Program, body: bytes, **headers: str) -> bytes:
    answer = tap.call(PATH, body, content_type="application/json", **headers)
    expect("a call", answer.status, 200)
    return answer.body


@case(seconds=60)
def tap_reading(collector: Program) -> None:
    with tapping(collector) as tap:

        def known(body: bytes, **headers: str) -> set[str]:
            """The metrics and dimensions that a call's turn has."""
            trace = new_id()
            reply = ask(tap, body, traceparent=f"00-{trace}-{1:016x}-01", **headers)
            is_packed = "accept_encoding" in headers
            assert (gzip.decompress(reply) if is_packed else reply).endswith(ENDING)
            while not (turns := collector.query(f"turns?where=trace_id:{trace}")["turns"]):
                time.sleep(0.1)
            return {*turns[0]["metrics"], *turns[0]["dimensions"]}

        def inflated(megabytes: int) -> bool:
            size = str(1 << 19)
            found = known(prompt(), frame=size, frames=str(2 * megabytes), accept_encoding="gzip")
            return "reply.chars" in found

        edge(
            "a frame",
            1 << 20,
            lambda n: "ttft.server" in known(prompt(), frame=str(n)),
            True,
            False,
        )
        edge("a request", 4 << 20, lambda n: "model" in known(prompt().ljust(n)), True, False)
        expect("inflated", [inflated(3), inflated(100)], [True, False])
        expect("heads", [status_for_head(tap, kib << 10) for kib in (31, 64)], [404, 431])


@case(seconds=120)
def tap_backlog(_: Program) -> None:
    """Twice the prompts that it remembers, and too many spans for a collector that is down."""
    with tapping(None) as tap:

        def dropped_after(calls: int, prompt_bytes: int) -> int:
            for _ in range(calls):
                ask(tap, prompt(random.randbytes(prompt_bytes // 2).hex()))
            metrics = tap.call("/_tokenglass/metrics").body
            return int(re.findall(rb'reason="queue_full"} (\d+)', metrics)[0])

        expect("dropped within the limit", dropped_after(8192, 12_000), 0)
        assert 100 <= dropped_after(612, 10) <= 612
