"""ClickHouse's HTTP interface in front of chdb, which is the same engine without a listener.

It passes statements, settings, parameters and bodies through, and knows nothing of Tokenglass. It
prints its URL, and ends when its standard input closes, so it cannot outlive whoever started it.
"""

import argparse
import os
import re
import shutil
import signal
import sys
import tempfile
import threading
from collections import defaultdict
from collections.abc import Iterator
from contextlib import contextmanager
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from typing import Any
from urllib.parse import parse_qsl, urlsplit

import chdb

INSERT = re.compile(r"(INSERT INTO .*) FORMAT (\w+)\s*", re.DOTALL)
FIELD = re.compile(rb'name="(\w+)"\r\n\r\n(.*)\r\n', re.DOTALL)
# A real server's defaults for `http_max_fields` and `http_max_field_value_size`.
MOST_FIELDS = 1000
LONGEST_FIELD = 128 * 1024


class Engine:
    """Keeps sessions for reuse, by the database and settings that they were given."""

    def __init__(self, folder: str) -> None:
        self.folder = folder
        self.idle: dict[str, list[Any]] = defaultdict(list)
        self.lock = threading.Lock()
        # The engine stops when its last session closes.
        self.first = chdb.connect(folder)

    @contextmanager
    def session(self, database: str, settings: dict[str, str]) -> Iterator[Any]:
        assignments = ", ".join(f"{name} = '{value}'" for name, value in sorted(settings.items()))
        with self.lock:
            idle = self.idle[assignments]
            session = idle.pop() if idle else None
            if session is None:
                session = chdb.connect(self.folder)
                if assignments:
                    session.query(f"SET {assignments}")
        try:
            session.query(f"USE `{database}`")
            yield session
        finally:
            idle.append(session)

    def answer(self, fields: dict[str, str], body: bytes) -> bytes:
        if len(fields) > MOST_FIELDS or any(
            len(value) > LONGEST_FIELD for value in fields.values()
        ):
            raise ValueError("the form has too many fields, or one that is too long")
        statement = fields.pop("query", None) or body.decode()
        output = fields.pop("default_format", "TabSeparated")
        names = [name for name in fields if name.startswith("param_")]
        parameters = {name.removeprefix("param_"): fields.pop(name) for name in names}
        with self.session(fields.pop("database", "default"), fields) as session:
            if insert := INSERT.fullmatch(statement):
                with session.send_insert(*insert.groups()) as inserter:
                    inserter.append(body)
                    inserter.finish()
                return b""
            return bytes(session.query(statement, output, params=parameters).bytes())


class Handler(BaseHTTPRequestHandler):
    protocol_version = "HTTP/1.1"
    disable_nagle_algorithm = True
    engine: Engine

    def do_POST(self) -> None:
        fields = dict(parse_qsl(urlsplit(self.path).query))
        body = self.read_body()
        if boundary := self.headers.get_boundary():
            parts = map(FIELD.search, body.split(b"--" + boundary.encode()))
            fields.update((part[1].decode(), part[2].decode()) for part in parts if part)
        try:
            status, answer = 200, self.engine.answer(fields, body)
        except (chdb.ChdbError, RuntimeError, ValueError) as error:
            status, answer = 500, str(error).encode()
        self.send_response(status)
        self.send_header("Content-Length", str(len(answer)))
        self.end_headers()
        self.wfile.write(answer)

    def read_body(self) -> bytes:
        if self.headers["Transfer-Encoding"] != "chunked":
            return self.read_exactly(int(self.headers["Content-Length"] or 0))
        chunks = []
        while size := int(self.rfile.readline(), 16):
            chunks.append(self.read_exactly(size + 2)[:-2])
        self.rfile.readline()
        return b"".join(chunks)

    def read_exactly(self, size: int) -> bytes:
        data = self.rfile.read(size)
        if len(data) < size:
            raise ConnectionError("the client went away")
        return data

    def log_message(self, format: str, *arguments: Any) -> None:
        pass


class Server(ThreadingHTTPServer):
    request_queue_size = 128

    def handle_error(self, request: Any, client_address: Any) -> None:
        # Tests kill clients in the middle of a request.
        if not isinstance(sys.exc_info()[1], ConnectionError | ValueError):
            super().handle_error(request, client_address)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--port", type=int, default=0)
    parser.add_argument("--prefer", help="a folder for the data, used if it has 1 GB free")
    options = parser.parse_args()

    has_room = options.prefer and shutil.disk_usage(options.prefer).free > 10**9
    folder = tempfile.mkdtemp(prefix="chdb-", dir=options.prefer if has_room else None)
    Handler.engine = Engine(folder)
    server = Server(("127.0.0.1", options.port), Handler)
    signal.signal(signal.SIGTERM, lambda *_: sys.exit())
    threading.Thread(target=server.serve_forever, daemon=True).start()
    print(f"http://127.0.0.1:{server.server_port}", flush=True)
    try:
        sys.stdin.read()
    finally:
        shutil.rmtree(folder, ignore_errors=True)
        # An orderly stop would wait for the engine's merges.
        os._exit(0)


if __name__ == "__main__":
    main()
