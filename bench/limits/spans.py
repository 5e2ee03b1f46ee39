"""The limits of OTLP exports and of traces."""

import gzip
import zlib
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from typing import Any

import grpc

from .case import case, edge, expect
from .evidence import (
    Json,
    attributes,
    compact,
    export,
    model_call,
    new_id,
    post_export,
    send,
    send_spans,
    span,
    turn,
)
from .program import Program

BODY_BYTES = 32 << 20
PROTOBUF = "application/x-protobuf"
GRPC_PATH = "/opentelemetry.proto.collector.trace.v1.TraceService/Export"
CODINGS: dict[str, Callable[[bytes], bytes]] = {
    "identity": bytes,
    "gzip": lambda body: gzip.compress(body, 1),
    "deflate": lambda body: zlib.compress(body, 1),
}


def protobuf_of_size(size: int) -> bytes:
    """One unknown field, whose length takes four bytes."""
    length = size - 5
    varint = [length >> shift & 127 | (128 if shift < 21 else 0) for shift in (0, 7, 14, 21)]
    return bytes([15 << 3 | 2, *varint]) + bytes(length)


def grpc_status(collector: Program, message: bytes, coding: str) -> str:
    compression = getattr(grpc.Compression, coding.title(), None)
    address, direct = f"127.0.0.1:{collector.port}", [("grpc.enable_http_proxy", 0)]
    with grpc.insecure_channel(address, direct, compression) as channel:
        answer = channel.unary_unary(GRPC_PATH).future(message)
        return str(answer.code().name)


def rejected(collector: Program, spans: list[Json]) -> int:
    return int(send_spans(collector, spans).get("rejectedSpans", 0))


@case(seconds=60)
def export_bytes(collector: Program) -> None:
    for coding, pack in CODINGS.items():
        for size, http, code in [
            (BODY_BYTES, 200, "OK"),
            (BODY_BYTES + 1, 413, "RESOURCE_EXHAUSTED"),
        ]:
            what, message = f"{size} bytes as {coding}", protobuf_of_size(size)
            answer = post_export(
                collector, pack(message), content_type=PROTOBUF, content_encoding=coding
            )
            expect(what, answer.status, http)
            expect(f"{what} over gRPC", grpc_status(collector, message, coding), code)


@case(seconds=60)
def export_bombs(collector: Program) -> None:
    """Forty at once, each 1 MB that would inflate to 1 GiB."""
    bomb = gzip.compress(bytes(1 << 24)) * 64
    with ThreadPoolExecutor(40) as pool:
        sent = [
            pool.submit(post_export, collector, bomb, content_encoding="gzip") for _ in range(40)
        ]
    expect("answers", {each.result().status for each in sent}, {413})


@case(seconds=60)
def export_counts(collector: Program) -> None:
    def of_spans(count: int) -> int:
        return post_export(collector, export(model_call(new_id()) for _ in range(count))).status

    def of_messages(count: int) -> int:
        return post_export(collector, b"\x0a\x00" * count, content_type=PROTOBUF).status

    def of_objects(count: int) -> int:
        body = b'{"resourceSpans":[%s]}' % b",".join([b"{}"] * (count - 2))
        return post_export(collector, body).status

    edge("spans", 20_000, of_spans, 200, 413)
    edge("messages", 1_000_000, of_messages, 200, 413)
    edge("objects", 1_000_000, of_objects, 200, 413)
    expect("nesting", post_export(collector, b'{"x":' + b"[" * 900_000).status, 400)


@case(seconds=120)
def export_crowd(collector: Program) -> None:
    """Twenty small bodies at once, each of the most spans with the most labels."""
    labels = [f"tokenglass.tag.t{n}" for n in range(8)] + ["service.name", "user.id", "session.id"]
    resource = compact({"attributes": attributes(dict.fromkeys(labels, "商" * 128))})

    def body() -> bytes:
        spans = export(model_call(new_id()) for _ in range(20_000))
        return spans.replace(b'{"scopeSpans"', b'{"resource":%s,"scopeSpans"' % resource)

    bodies = [gzip.compress(body(), 1) for _ in range(20)]
    with ThreadPoolExecutor(len(bodies)) as pool:
        sent = [pool.submit(post_export, collector, it, content_encoding="gzip") for it in bodies]
    statuses = [each.result().status for each in sent]
    expect("other answers", set(statuses) - {503}, {200})
    expect("stored", collector.query("turns?limit=1")["total"], 20_000 * statuses.count(200))


@case()
def span_fields(collector: Program) -> None:
    def fate(values: Json | None = None, **rest: Any) -> str:
        note = send_spans(collector, [model_call(new_id(), values=values) | rest])
        return "rejected" if int(note.get("rejectedSpans", 0)) else "dropped" if note else "kept"

    def timed(start: int, end: int) -> str:
        return fate(attributes=[], startTimeUnixNano=start, endTimeUnixNano=end)

    def with_tags(count: int) -> str:
        return fate({f"tokenglass.tag.t{n}": 1 for n in range(count)})

    edge("the past", 0, lambda ns: timed(10**18 - ns, 10**18), "kept", "rejected")
    edge("an early end", 0, lambda ns: timed(10**18 + ns, 10**18), "kept", "rejected")
    edge("a time within", 1005, lambda ms: fate({"llm.first_token_ms": ms}), "kept", "dropped")
    edge("a label", 128, lambda length: fate({"user.id": "商" * length}), "kept", "dropped")
    expect("two lines", fate({"user.id": "a\nb"}), "dropped")
    edge("tags", 8, with_tags, "kept", "dropped")


@case(seconds=120)
def trace_of_100000_spans(collector: Program) -> None:
    """As one root's children, and as a chain in which each is the parent of the next."""
    for is_chain in [False, True]:
        trace = new_id()
        calls = [model_call(trace, n, n - 1 if is_chain else 1) for n in range(2, 100_001)]
        spans = [span(trace, 1, kind=2), *calls]
        refused = [rejected(collector, spans[at : at + 1000]) for at in range(0, 100_000, 1000)]
        expect("rejected", refused, [0] * 10 + [1000] * 90)
        page = turn(trace_id=trace, span_id=f"{1:016x}")
        send(collector, page)
        detail = collector.query(f"turns/{page['id']}")
        expect("listed", (len(detail["spans"]), detail["spans_total"]), (500, 10_000))


@case(seconds=180)
def long_conversation(collector: Program) -> None:
    """Exchanges of 100 spans, up to the most that any trace holds."""
    trace = new_id()

    def exchanges(first: int, count: int) -> list[Json]:
        return [
            model_call(trace, root + n, root) if n else span(trace, root, name="e2e")
            for root in range(100 * first + 1, 100 * (first + count), 100)
            for n in range(100)
        ]

    expect("rejected", sum(rejected(collector, exchanges(n, 50)) for n in range(0, 2500, 50)), 0)
    expect("beyond", rejected(collector, exchanges(2500, 1)), 100)
    expect("turns", collector.query("turns?limit=1")["total"], 2500)
