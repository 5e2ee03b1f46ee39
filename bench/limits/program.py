"""Runs Tokenglass on loopback under a cap on memory, and calls it."""

import json
import os
import re
import resource
import socket
import subprocess
import tempfile
from collections.abc import Iterator
from contextlib import closing, contextmanager, suppress
from dataclasses import dataclass
from http.client import HTTPConnection, HTTPMessage
from pathlib import Path
from typing import Any

from collecting import Collector

MEMORY_CAP = 2 << 30


@dataclass
class Answer:
    status: int
    headers: HTTPMessage
    body: bytes

    def json(self) -> Any:
        return json.loads(self.body)


class Program(Collector):
    @property
    def url(self) -> str:
        return f"http://127.0.0.1:{self.port}"

    def connect(self) -> socket.socket:
        return socket.create_connection(("127.0.0.1", self.port))

    def call(self, path: str, body: Any = None, **headers: str) -> Answer:
        """A POST where there is a body. An iterator of bytes is sent in chunks."""
        named = {name.replace("_", "-"): value for name, value in headers.items()}
        with closing(HTTPConnection("127.0.0.1", self.port, timeout=300)) as connection:
            # A refusal may come before the body is out.
            with suppress(BrokenPipeError, ConnectionResetError):
                connection.request("GET" if body is None else "POST", path, body, named)
            response = connection.getresponse()
            return Answer(response.status, response.headers, response.read())

    def query(self, route: str) -> Any:
        answer = self.call(f"/api/v1/{route}")
        assert answer.status == 200, f"{route}: {answer.status} {answer.body[:200]!r}"
        return answer.json()


class Refused(Exception):
    """The command ended before it listened."""


@contextmanager
def running(*arguments: str, config: str = "") -> Iterator[Program]:
    with tempfile.TemporaryDirectory() as folder:
        Path(folder, "tokenglass.toml").write_text(config)
        command = [os.environ["TOKENGLASS_BIN"], *arguments, "--listen", "127.0.0.1:0"]
        log = Path(folder, "log")
        with log.open("w") as errors:
            process = subprocess.Popen(
                command, cwd=folder, env={}, stdout=subprocess.PIPE, stderr=errors, text=True
            )
        try:
            resource.prlimit(process.pid, resource.RLIMIT_DATA, (MEMORY_CAP, MEMORY_CAP))
            lines = (line for line in process.stdout or [] if line.startswith("Listening"))
            if not (line := next(lines, "")):
                raise Refused(log.read_text())
            yield Program(process, int(line.rsplit(":", 1)[1]))
        finally:
            process.kill()
            process.wait()
            if re.search("panicked|allocation of", text := log.read_text()):
                raise AssertionError(text[-500:])
