"""Senders that are slow, silent or many."""

import re
import socket
import time
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack, suppress

from .case import case, edge, expect
from .evidence import beacon, export, model_call, new_id, post_export, send, turn
from .program import Program


def head(path: str, length: int) -> bytes:
    lines = [f"POST {path} HTTP/1.1", "Host: localhost", "Content-Type: application/json"]
    return "\r\n".join([*lines, f"Content-Length: {length}", "", ""]).encode()


def status_on(connection: socket.socket) -> int:
    return int(connection.recv(4096).split()[1])


def status_for_head(program: Program, size: int) -> int:
    with program.connect() as connection:
        start = b"GET /healthz HTTP/1.1\r\nHost: localhost\r\nPadding: "
        with suppress(ConnectionError):
            connection.sendall(start.ljust(size - 4, b"x") + b"\r\n\r\n")
        return status_on(connection)


@case()
def request_head(collector: Program) -> None:
    expect("the largest", status_for_head(collector, 128 << 10), 200)
    expect("twice that", status_for_head(collector, 256 << 10), 431)

    def login(size: int) -> int:
        body = b'{"token": "x"}'.ljust(size)
        return collector.call("/api/v1/login", body, content_type="application/json").status

    edge("a login", 16 << 10, login, 401, 413)


@case(seconds=40)
def slow_bodies(collector: Program) -> None:
    def dripped(path: str, body: bytes, seconds: int) -> int:
        with collector.connect() as connection:
            connection.sendall(head(path, len(body)) + body[:-seconds])
            with suppress(ConnectionError):
                for byte in body[-seconds:]:
                    time.sleep(1)
                    connection.sendall(bytes([byte]))
            return status_on(connection)

    routes = [
        ("/v1/beacons", beacon([turn()]), [202, 408]),
        ("/v1/traces", export([model_call(new_id())]), [200, 503]),
        ("/api/v1/login", b'{"token": "not-a-token-at-all"}', [401, 408]),
    ]
    with ThreadPoolExecutor(6) as pool:
        sent = [[pool.submit(dripped, *route[:2], s) for s in (13, 17)] for route in routes]
    for (path, _, wanted), answers in zip(routes, sent, strict=True):
        expect(path, [each.result() for each in answers], wanted)


@case(seconds=60)
def stalled_bodies(collector: Program) -> None:
    """Half a gigabyte of beacons and of exports that lack their last byte."""
    for path, size, count in [("/v1/beacons", 1 << 20, 500), ("/v1/traces", 32 << 20, 16)]:
        before, body = collector.megabytes("VmRSS"), bytes(size - 1)
        with ExitStack() as stalled:
            for _ in range(count):
                with suppress(ConnectionError):
                    stalled.enter_context(collector.connect()).sendall(head(path, size) + body)
            expect("a small beacon", send(collector, turn()).status, 202)
            expect("a small export", post_export(collector, export([])).status, 200)
            grown = collector.megabytes("VmRSS") - before
            assert grown < 250, f"{path}: they hold {grown:.0f} MB"
    refusals = re.findall(rb'_refused_total{reason="overload"}', collector.call("/metrics").body)
    expect("counted", len(refusals), 2)


@case(seconds=100)
def silent_connections(collector: Program) -> None:
    """They send nothing, a part of either protocol's opening, or one request."""
    preface = b"PRI * HTTP/2.0\r\n\r\nSM\r\n\r\n"
    request = b"GET /healthz HTTP/1.1\r\nHost: localhost\r\n\r\n"
    openings = [b"", preface[:5], preface, request[:30], request] * 100

    def is_open(connection: socket.socket) -> bool:
        try:
            while connection.recv(4096, socket.MSG_DONTWAIT):
                pass
        except OSError as error:
            return isinstance(error, BlockingIOError)
        return False

    with ExitStack() as stack:
        began = time.monotonic()
        connections = [stack.enter_context(collector.connect()) for _ in openings]
        for connection, opening in zip(connections, openings, strict=True):
            connection.sendall(opening)
        expect("a beacon meanwhile", send(collector, turn()).status, 202)
        for seconds, wanted in [(70, set(openings)), (80, set())]:
            time.sleep(max(0, began + seconds - time.monotonic()))
            kept = {sent for sent, it in zip(openings, connections, strict=True) if is_open(it)}
            expect(f"open after {seconds} s", kept, wanted)
