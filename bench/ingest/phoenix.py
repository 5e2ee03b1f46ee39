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
TIMEOUT_S = 300
LEAST_COMMITS = 3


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
        deadline = time.monotonic() + TIMEOUT_S
        while not _is_healthy(port):
            if process.poll() is not None or time.monotonic() > deadline:
                raise RuntimeError(f"Phoenix did not start:\n{log.read_text()}")
            time.sleep(0.5)

        with programs.load("spans", port, turns=TRACES, connections=1) as load:
            sent = load.finish()["spans"]
        commits = _watch_commits(folder, sent, seconds)
    if len(commits) < LEAST_COMMITS:
        raise RuntimeError(f"Phoenix stored too little to measure:\n{log.read_text()}")
    (first_at, first), (last_at, last) = commits[0], commits[-1]
    print(f"Phoenix stored {last - first:,} spans in {last_at - first_at:.0f} s")
    return (last - first) / (last_at - first_at)


def _watch_commits(folder: Path, sent: float, seconds: int) -> list[tuple[float, int]]:
    """It commits in large steps, so only the time from one to another gives its rate."""
    began, stored = time.monotonic(), _stored(folder)
    commits: list[tuple[float, int]] = []
    while stored < sent:
        patience = seconds if len(commits) >= LEAST_COMMITS else TIMEOUT_S
        if time.monotonic() > began + patience:
            break
        time.sleep(0.2)
        if (count := _stored(folder)) > stored:
            stored = count
            commits.append((time.monotonic(), count))
    return commits


def _is_healthy(port: int) -> bool:
    with suppress(OSError), urllib.request.urlopen(f"http://127.0.0.1:{port}/healthz", timeout=5):
        return True
    return False


def _stored(folder: Path) -> int:
    with closing(sqlite3.connect(f"file:{folder}/phoenix.db?mode=ro", uri=True)) as database:
        return int(database.execute("SELECT count(*) FROM spans").fetchone()[0])
