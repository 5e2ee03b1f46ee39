"""Holds conversations with real Pipecat and LiveKit agents, and compares the collector's turns with
each framework's own figure and with the silence that the caller sat through."""

import argparse
import asyncio
import gzip
import json
import os
import socket
import subprocess
import sys
import tempfile
import time
import urllib.request
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from importlib.metadata import version
from pathlib import Path
from typing import Any

from opentelemetry.proto.collector.trace.v1.trace_service_pb2 import ExportTraceServiceRequest

from . import script
from .capture import REPOSITORY, Capture, Scenario, capture

FIXTURES = REPOSITORY / "crates/otlp/tests/fixtures/voice"
PACKAGES = {"pipecat": "pipecat-ai", "livekit": "livekit-agents"}
FIGURES = ("turn.user_bot_latency_seconds", "lk.e2e_latency")
AGREEMENT_MS = 1

QUESTIONS = [script.QUESTION, script.EARLY_ROLE]
EVERYTHING = [*QUESTIONS, script.TOOL_CALL, script.INTERRUPTED, script.INTERRUPTION, script.SPLIT]
SCENARIOS = {
    **{
        framework + suffix: Scenario(framework, route, steps)
        for framework in PACKAGES
        for suffix, route, steps in [
            ("", "/streaming", EVERYTHING),
            ("-realtime", "/realtime", EVERYTHING),
            ("-realtime-no-vad", "/realtime?vad=false", [script.QUESTION, script.TOOL_CALL]),
        ]
    },
    "livekit-example": Scenario("livekit", "/call", QUESTIONS),
    "pipecat-browser": Scenario("pipecat", "/", [*QUESTIONS, script.QUESTION], in_browser=True),
}


@contextmanager
def collector(binary: str) -> Iterator[str]:
    with socket.create_server(("127.0.0.1", 0)) as spare:
        address = f"127.0.0.1:{spare.getsockname()[1]}"
    with tempfile.TemporaryDirectory() as data:
        command = [binary, "serve", "--data", data, "--listen", address]
        with subprocess.Popen(command, stdout=subprocess.DEVNULL, cwd=data) as process:
            try:
                while process.poll() is None and not answers(f"http://{address}/healthz"):
                    time.sleep(0.1)
                yield f"http://{address}"
                with urllib.request.urlopen(f"http://{address}/api/v1/export") as evidence:
                    if script.MARK.encode() in evidence.read():
                        sys.exit("content reached the store")
            finally:
                process.terminate()


def answers(url: str) -> bool:
    with suppress(OSError), urllib.request.urlopen(url):
        return True
    return False


def truth_of(scenario: Scenario, captured: Capture) -> dict[str, Any]:
    """Read with OpenTelemetry's own protobuf classes, so that it owes nothing to the collector."""
    export = ExportTraceServiceRequest.FromString(captured.spans)
    scopes = [scope for resource in export.resource_spans for scope in resource.scope_spans]
    spans = sorted(
        (span for scope in scopes for span in scope.spans), key=lambda own: own.start_time_unix_nano
    )
    ours = [span for scope in scopes if scope.scope.name == "tokenglass" for span in scope.spans]
    package = PACKAGES[scenario.framework]
    return {
        "packages": {package: version(package)},
        "figures_ms": [
            round(attribute.value.double_value * 1000, 3)
            for span in spans
            for attribute in span.attributes
            if attribute.key in FIGURES
        ],
        "caller": captured.exchanges,
        "observer_span_ids": [span.span_id.hex() for span in ours],
        "beacons": captured.beacons,
    }


def save(name: str, spans: bytes, truth: dict[str, Any]) -> None:
    if any(os.fsencode(path) in spans for path in (REPOSITORY, Path.home(), sys.prefix)):
        sys.exit(f"{name}: the export holds a local path")
    FIXTURES.mkdir(exist_ok=True)
    (FIXTURES / f"{name}.pb.gz").write_bytes(gzip.compress(spans, mtime=0))
    (FIXTURES / f"{name}.truth.json").write_text(json.dumps(truth, indent=2) + "\n")


def report(name: str, url: str, truth: dict[str, Any]) -> bool:
    """Prints a row for each answered exchange, and says whether all agree."""
    with urllib.request.urlopen(f"{url}/api/v1/turns?limit=100&where=source:simulated") as reply:
        turns = sorted(json.load(reply)["turns"], key=lambda turn: turn["started_at"])
    waits = ("e2e.first_audio_sent", "e2e.from_release", "e2e.first_audio")
    rows = [turn["metrics"] for turn in turns if any(wait in turn["metrics"] for wait in waits)]
    silences = [exchange["silence_ms"] for exchange in truth["caller"]]
    print(f"\n{name}\n  framework  first_audio_sent  from_release  first_audio  caller")
    for index, row in enumerate(rows):
        cells = [*(truth["figures_ms"][index:] or [None])[:1], *map(row.get, waits)]
        cells += (silences[index:] or [None])[:1]
        texts = ("-" if ms is None else f"{ms:.1f}" for ms in cells)
        print("{:>11}{:>18}{:>14}{:>13}{:>8}".format(*texts))
    sent = [row[waits[0]] for row in rows if waits[0] in row]
    return (
        len(rows) == len(SCENARIOS[name].steps)
        and len(sent) == len(truth["figures_ms"])
        and all(
            abs(ours - own) <= AGREEMENT_MS
            for ours, own in zip(sent, truth["figures_ms"], strict=True)
        )
    )


def main() -> None:
    parser = argparse.ArgumentParser(prog="bench/frameworks/run", description=__doc__)
    parser.add_argument("--tokenglass", required=True, help=argparse.SUPPRESS)
    parser.add_argument("--only", action="append", choices=SCENARIOS)
    parser.add_argument("--save", action="store_true", help="replace the fixtures of the tests")
    arguments = parser.parse_args()
    disagreeing = []
    for name in arguments.only or SCENARIOS:
        with collector(arguments.tokenglass) as url:
            captured = asyncio.run(capture(SCENARIOS[name], url))
            truth = truth_of(SCENARIOS[name], captured)
            if arguments.save:
                save(name, captured.spans, truth)
            if not report(name, url, truth):
                disagreeing.append(name)
    if disagreeing:
        sys.exit(f"\nturns and exchanges disagree in {', '.join(disagreeing)}")


main()
