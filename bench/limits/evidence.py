"""Simulated turns and spans, and the calls that send them."""

import json
import random
import time
from collections.abc import Iterable
from typing import Any

from .program import Answer, Program

Json = dict[str, Any]
MARKS = {"request": 10, "first_output": 500, "first_answer": 500, "dom": 505, "visible": 520}


def now_ms() -> int:
    return int(time.time() * 1000)


def new_id() -> str:
    return random.randbytes(16).hex()


def compact(value: Any) -> bytes:
    return json.dumps(value, separators=(",", ":")).encode()


def turn(**fields: Any) -> Json:
    return {"id": new_id(), "started_at": now_ms() - 5000, "outcome": "ok", "marks": MARKS} | fields


def beacon(turns: Iterable[Json]) -> bytes:
    return compact({"version": 1, "turns": list(turns)})


def send(collector: Program, *turns: Json, **headers: str) -> Answer:
    return collector.call("/v1/beacons", beacon(turns), **headers)


def attributes(values: Json) -> list[Json]:
    return [{"key": key, "value": {"stringValue": str(value)}} for key, value in values.items()]


def span(trace: str, number: int, parent: int = 0, values: Json | None = None, **rest: Any) -> Json:
    """It lasts a second."""
    start = (now_ms() - 5000) * 10**6
    return {
        "traceId": trace,
        "spanId": f"{number:016x}",
        "parentSpanId": f"{parent:016x}" if parent else "",
        "startTimeUnixNano": start,
        "endTimeUnixNano": start + 10**9,
        "attributes": attributes(values or {}),
    } | rest


def model_call(trace: str, number: int = 1, parent: int = 0, values: Json | None = None) -> Json:
    return span(trace, number, parent, {"llm.first_token_ms": 300} | (values or {}), name="llm")


def export(spans: Iterable[Json]) -> bytes:
    return compact({"resourceSpans": [{"scopeSpans": [{"spans": list(spans)}]}]})


def post_export(collector: Program, body: Any, **headers: str) -> Answer:
    return collector.call("/v1/traces", body, **({"content_type": "application/json"} | headers))


def send_spans(collector: Program, spans: Iterable[Json]) -> Json:
    """Returns the partial success, which is empty where all went well."""
    answer = post_export(collector, export(spans))
    assert answer.status == 200, answer.body
    return dict(answer.json().get("partialSuccess", {}))
