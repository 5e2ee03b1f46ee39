"""A loopback server that relays one model call, noting its timing, and keeps OTLP exports."""

import json
import re
import time
import urllib.request
from dataclasses import dataclass
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer


@dataclass
class Export:
    path: str
    content_type: str
    content_encoding: str | None
    body: bytes


class Recorder(ThreadingHTTPServer):
    def __init__(self, model_url: str) -> None:
        super().__init__(("127.0.0.1", 0), _Handler)
        self.model_url = model_url
        self.url = f"http://127.0.0.1:{self.server_port}"
        self.exports: list[Export] = []
        self.truth: dict[str, float] = {}

    def note_time(self, moment: str) -> None:
        self.truth.setdefault(f"{moment}_unix_ms", round(time.time() * 1000, 3))

    def note_line(self, line: str) -> None:
        if line.startswith(": server-timing"):
            for name, duration in re.findall(r"(\w+);dur=([\d.]+)", line):
                self.truth[f"{name}_ms"] = float(duration)
        elif line.startswith("data: {"):
            chunk = json.loads(line.removeprefix("data: "))
            self.note_time("first_chunk")
            if any(choice["delta"].get("content") for choice in chunk["choices"]):
                self.note_time("first_content")
            if usage := chunk["usage"]:
                self.truth["input_tokens"] = usage["prompt_tokens"]
                self.truth["output_tokens"] = usage["completion_tokens"]
        elif line.startswith("data: [DONE]"):
            self.note_time("end")


class _Handler(BaseHTTPRequestHandler):
    server: Recorder
    disable_nagle_algorithm = True

    def do_POST(self) -> None:
        if self.path.endswith("/chat/completions"):
            self._relay(self._body())
        else:
            self._keep(self._body())

    def log_message(self, format: str, *args: object) -> None:
        pass

    def _relay(self, body: bytes) -> None:
        self.server.note_time("request")
        # The long queue sets the first content far apart from the role-only chunk.
        headers = {"content-type": "application/json", "x-simulated-faults": "queueing"}
        url = f"{self.server.model_url}/chat/completions"
        with urllib.request.urlopen(urllib.request.Request(url, body, headers)) as reply:
            self._start_reply("text/event-stream")
            for line in reply:
                self.server.note_line(line.decode())
                self.wfile.write(line)

    def _keep(self, body: bytes) -> None:
        content_type = self.headers["content-type"]
        export = Export(self.path, content_type, self.headers["content-encoding"], body)
        self.server.exports.append(export)
        self._start_reply(content_type)
        self.wfile.write(b"{}" if content_type == "application/json" else b"")

    def _start_reply(self, content_type: str) -> None:
        self.send_response(200)
        self.send_header("content-type", content_type)
        self.end_headers()

    def _body(self) -> bytes:
        if length := self.headers["content-length"]:
            return self.rfile.read(int(length))
        # Node's exporter sends its body in chunks.
        body = b""
        while size := int(self.rfile.readline(), 16):
            body += self.rfile.read(size)
            self.rfile.readline()
        self.rfile.readline()
        return body
