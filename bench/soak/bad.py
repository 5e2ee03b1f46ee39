"""Traffic that must be refused, and must leave nothing behind."""

import gzip
import random
import socket
import struct
from collections import deque
from dataclasses import dataclass, field

from limits.case import expect
from limits.connections import head
from limits.evidence import beacon, export, model_call, new_id, post_export, send, turn
from limits.program import Program

BOMB = gzip.compress(bytes(1 << 24)) * 8


@dataclass
class BadTraffic:
    collector: Program
    abandoned: deque[socket.socket] = field(default_factory=deque)

    def malformed(self) -> None:
        whole = beacon([turn()])
        cut = self.collector.call("/v1/beacons", whole[: random.randrange(len(whole))])
        noise = post_export(self.collector, b"{" + random.randbytes(2000))
        rejected = send(self.collector, turn(outcome=new_id()))
        unknown = self.collector.call(f"/api/v1/summary?by={new_id()}")
        expect("malformed", {each.status for each in [cut, noise, rejected, unknown]}, {400})

    def foreign(self) -> None:
        origin = f"https://{new_id()}.example"
        expect("a foreign page", send(self.collector, turn(), origin=origin).status, 403)

    def oversized(self) -> None:
        chunks = iter([beacon([turn()]), b" " * (1 << 20)])
        expect("oversized", self.collector.call("/v1/beacons", chunks).status, 413)

    def bomb(self) -> None:
        expect("a bomb", post_export(self.collector, BOMB, content_encoding="gzip").status, 413)

    def dropped(self) -> None:
        """Resets its connection within a request, or before it has read a query's answer."""
        query = b"GET /api/v1/turns?limit=1000&from=-5m HTTP/1.1\r\nHost: localhost\r\n\r\n"
        with self.collector.connect() as connection:
            connection.sendall(query if random.random() < 0.1 else self._unfinished())
            connection.setsockopt(socket.SOL_SOCKET, socket.SO_LINGER, struct.pack("ii", 1, 0))

    def stalled(self) -> None:
        """Stays silent for longer than the collector waits."""
        self.abandoned.append(self.collector.connect())
        self.abandoned[-1].sendall(self._unfinished())
        if len(self.abandoned) > 200:
            self.abandoned.popleft().close()

    def _unfinished(self) -> bytes:
        requests = [
            ("/v1/beacons", beacon([turn()])),
            ("/v1/traces", export([model_call(new_id())])),
        ]
        path, body = random.choice(requests)
        whole = head(path, len(body)) + body
        return whole[: random.randrange(len(whole))]
