"""The limits of the API, and of the agent's conversations."""

from contextlib import ExitStack, suppress

from .case import case, edge, expect
from .evidence import compact, new_id, send, turn
from .program import Program


@case()
def query_parameters(collector: Program) -> None:
    def status(route: str) -> int:
        return collector.call(f"/api/v1/{route}").status

    def mute(minutes: int) -> int:
        body = compact({"minutes": minutes})
        return collector.call("/api/v1/alerts/mute", body, content_type="application/json").status

    for start in range(0, 11_000, 1000):
        send(collector, *(turn(dimensions={"user": start + n}) for n in range(1000)))
    edge("where", 100, lambda count: status("turns?" + "where=user:1&" * count), 200, 400)
    edge("has", 100, lambda count: status("turns?" + "has=total&" * count), 200, 400)
    edge("turns", 10_000, lambda most: status(f"turns?limit={most}"), 200, 400)
    edge("groups", 10_000, lambda most: status(f"summary?by=user&limit={most}"), 200, 400)
    edge("felt slow", 200, lambda most: status(f"felt_slow?limit={most}"), 200, 400)
    edge("a mute", 30 * 24 * 60, mute, 200, 400)
    expect("the last offset", collector.query(f"turns?offset={2**32 - 1}")["turns"], [])
    ever = "from=0001-01-01T00:00:00Z&to=9999-01-01T00:00:00Z"
    for route in ["summary", "series", "histogram", "phases", "diagnosis", "releases", "budgets"]:
        expect(f"{route} of all time", status(f"{route}?{ever}"), 200)


@case(seconds=60, command="demo")
def agent_conversations(demo: Program) -> None:
    with ExitStack() as stack:

        def is_turned_away() -> bool:
            connection = stack.enter_context(demo.connect())
            connection.sendall(
                f"GET /demo/agent?stream={new_id()} HTTP/1.1\r\nHost: localhost\r\n"
                "Connection: Upgrade\r\nUpgrade: websocket\r\nSec-WebSocket-Version: 13\r\n"
                "Sec-WebSocket-Key: AAAAAAAAAAAAAAAAAAAAAA==\r\n\r\n".encode()
            )
            connection.settimeout(0.2)
            received = b""
            with suppress(TimeoutError):
                while more := connection.recv(4096):
                    received += more
            return b"busy" in received

        expect("turned away", [is_turned_away() for _ in range(65)], [False] * 64 + [True])


@case()
def imports(collector: Program) -> None:
    send(collector, turn())
    lines = collector.call("/api/v1/export").body.splitlines()
    [line] = [line for line in lines if line.startswith(b'{"client"')]

    def of_size(size: int) -> int:
        return collector.call("/api/v1/import", line.ljust(size, b"\n")).status

    def accepted(size: int) -> int:
        padded = line[:-1].ljust(size - 1) + b"}"
        return int(collector.call("/api/v1/import", padded).json()["accepted"])

    edge("a body", 4 << 20, of_size, 200, 413)
    edge("a line", 64 << 10, accepted, 1, 0)
