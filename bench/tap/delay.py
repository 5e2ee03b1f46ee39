"""How long tokens spend on their way. Client and model read the same monotonic clock."""

import random
import re
import socket
import time
from contextlib import ExitStack
from dataclasses import dataclass, field

from . import request
from .servers import Server
from .upstream import TOKENS

WARM_UP_ROUNDS = 3
STAMP = re.compile(rb"<(\d+) (\d+)>")


@dataclass
class Delays:
    """In milliseconds."""

    # The request's way there and the token's way back, without the model's own time.
    first_token: list[float] = field(default_factory=list)
    # From the model's write to the client's read, for each later token.
    chunk: list[float] = field(default_factory=list)


def measure(routes: dict[str, Server], rounds: int, seconds: float) -> dict[str, Delays]:
    """Each round takes every route once, in a new order, so that drift falls on all alike."""
    deadline = time.monotonic() + seconds
    # A first call can be so slow that the other servers would close their idle connections.
    for server in routes.values():
        with _connect(server) as connection:
            _call(connection, Delays())

    delays, order = {name: Delays() for name in routes}, random.Random(0)
    with ExitStack() as stack:
        sockets = {name: stack.enter_context(_connect(server)) for name, server in routes.items()}
        for number in range(-WARM_UP_ROUNDS, rounds):
            if number > 0 and time.monotonic() > deadline:
                break
            for name in order.sample(list(routes), len(routes)):
                _call(sockets[name], delays[name] if number >= 0 else Delays())
    return delays


def _connect(server: Server) -> socket.socket:
    connection = socket.create_connection(("127.0.0.1", server.port), timeout=20)
    connection.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
    return connection


def _call(connection: socket.socket, delays: Delays) -> None:
    message, received, reads = request.chat(), b"", []
    sent_at = time.monotonic_ns()
    connection.sendall(message)
    while not received.endswith(b"\r\n0\r\n\r\n"):
        data = connection.recv(65536)
        reads.append((time.monotonic_ns(), len(received) + len(data)))
        received += data
        if not data or not received.startswith(b"HTTP/1.1 200"):
            raise RuntimeError(f"the call failed: {received[:1000]!r}")

    stamps = list(STAMP.finditer(received))
    if len(stamps) != TOKENS:
        raise RuntimeError(f"{len(stamps)} of {TOKENS} tokens arrived")
    for stamp in stamps:
        asked_at, written_at = int(stamp[1]), int(stamp[2])
        way_back = next(at for at, length in reads if length >= stamp.end()) - written_at
        if stamp is stamps[0]:
            delays.first_token.append((asked_at - sent_at + way_back) / 1e6)
        else:
            delays.chunk.append(way_back / 1e6)
