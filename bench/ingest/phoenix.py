"""Arize Phoenix on the same spans, with its default SQLite store.

It acknowledges spans before it stores them, so its rate is that of the rows in its database. It
gets what fits in its queue and is then left alone, so refusing more costs it nothing.
"""

import os
import sqlite3
import time
import urllib.request
from contextlib import closing, suppress
from pathlib import Path

from collecting import Programs, free_port, started

# Of 6.3 spans each. Its queue takes 20,000.
TRACES = 3000
START_TIMEOUT_S = 300


def spans_a_second(programs: Programs, folder: Path, seconds: int) -> float:
    port, log = free_port(), folder / "log"
    settings = {
        "PATH": os.environ["PATH"],
        "HOME": str(folder),
        "PHOENIX_WORKING_DIR": str(folder),
        "PHOENIX_HOST": "127.0.0.1",
        "PHOENIX_PORT": str(port),
        "PHOENIX_GRPC_PORT": "0",
        "PHOENIX_TELEMETRY_ENABLED": "false",
        "PHOENIX_ALLOW_EXTERNAL_RESOURCES": "false",
        "PHOENIX_DISABLE_AGENT_ASSISTANT": "true",
    }
    with (
        log.open("w") as output,
        started(["phoenix", "serve"], env=settings, stdout=output, stderr=output) as process,
    ):
        deadline = time.monotonic() + START_TIMEOUT_S
        while not _is_healthy(port):
            if process.poll() is not None or time.monotonic() > deadline:
                raise RuntimeError(f"Phoenix did not start:\n{log.read_text()}")
            time.sleep(0.5)

        with programs.load("spans", port, turns=TRACES, connections=1) as load:
            sent = load.finish()["spans"]
        began, before = time.monotonic(), _stored(folder)
        # It commits in large steps, so the clock stops at the last one.
        stored, stored_at = before, began
        while stored < sent and time.monotonic() < began + seconds:
            time.sleep(0.2)
            if (count := _stored(folder)) > stored:
                stored, stored_at = count, time.monotonic()
    if stored == before:
        raise RuntimeError(f"Phoenix stored nothing:\n{log.read_text()}")
    return (stored - before) / (stored_at - began)


def _is_healthy(port: int) -> bool:
    with suppress(OSError), urllib.request.urlopen(f"http://127.0.0.1:{port}/healthz", timeout=5):
        return True
    return False


def _stored(folder: Path) -> int:
    with closing(sqlite3.connect(f"file:{folder}/phoenix.db?mode=ro", uri=True)) as database:
        return int(database.execute("SELECT count(*) FROM spans").fetchone()[0])
