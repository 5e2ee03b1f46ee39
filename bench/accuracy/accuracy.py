"""Holds the collector's ttft.visible against the framebuffer, beside double rAF."""

import argparse
import json
import math
import statistics
import subprocess
import sys
import tempfile
import threading
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from pathlib import Path
from urllib.request import urlopen

from figures import quantile
from page_server import PageServer

TARGET_MS = 8
SCENARIOS = {
    "idle": "Idle page",
    "script": "80 ms of script a token",
    "layout": "Heavy layout",
    "task-after-frame": "200 ms task after the frame",
    "blocked-key": "Blocked key press",
}

# When a key was pressed, in epoch milliseconds, and how long the wait was.
Reading = tuple[float, float]


@contextmanager
def collector(binary: str) -> Iterator[str]:
    with tempfile.TemporaryDirectory() as data:
        command = [binary, "serve", "--data", data, "--listen", "127.0.0.1:0"]
        with subprocess.Popen(command, stdout=subprocess.PIPE, text=True) as process:
            try:
                lines: Iterable[str] = process.stdout or []
                address = next(line for line in lines if line.startswith("Listening")).split()[1]
                yield f"http://{address}"
            finally:
                process.terminate()


def oracle(url: str, rounds: int) -> list[Reading]:
    command = [sys.executable, str(Path(__file__).with_name("pixel_oracle.py")), "--url", url]
    command += ["--rect", "20,100,120,30", "--rounds", str(rounds), "--type", "x"]
    command += ["--settle", "0.4", "--pause", "1.4", "--startup", "5"]
    output = subprocess.run(command, stdout=subprocess.PIPE, text=True, check=True).stdout
    rows = map(json.loads, output.splitlines())
    return [(row["key_epoch_ms"], row["key_to_pixel_ms"]) for row in rows]


def stored(url: str, scenario: str) -> list[Reading]:
    query = f"where=app:{scenario}&has=ttft.visible&limit=1000"
    with urlopen(f"{url}/api/v1/turns?{query}") as response:
        turns = json.load(response)["turns"]
    return [(turn["started_at"], turn["metrics"]["ttft.visible"]) for turn in turns]


def errors(truth: list[Reading], readings: list[Reading]) -> list[float]:
    """A round that has no reading is infinitely wrong."""
    return [
        next((ms - true_ms for at, ms in readings if abs(at - pressed) < 500), math.inf)
        for pressed, true_ms in truth
    ]


def p95(values: list[float]) -> float:
    return quantile([abs(value) for value in values], 95)


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--binary", required=True)
    parser.add_argument("--rounds", type=int, default=40)
    parser.add_argument("--only", choices=SCENARIOS, action="append")
    args = parser.parse_args()

    print("Error in ms: signed median / P95 of the absolute value.\n")
    print("| Scenario | True wait | Tokenglass | Double rAF |\n|---|---:|---:|---:|")
    worst = 0.0
    with collector(args.binary) as url, PageServer(url) as server:
        threading.Thread(target=server.serve_forever, daemon=True).start()
        for scenario in args.only or SCENARIOS:
            truth = oracle(f"http://127.0.0.1:{server.server_port}/{scenario}", args.rounds)
            ours, peer = errors(truth, stored(url, scenario)), errors(truth, server.double_raf)
            cells = [SCENARIOS[scenario], f"{statistics.median(ms for _, ms in truth):.0f}"]
            cells += [f"{statistics.median(one):+.1f} / {p95(one):.1f}" for one in (ours, peer)]
            print(f"| {' | '.join(cells)} |", flush=True)
            worst = max(worst, p95(ours))
        server.shutdown()
    print(f"\nP95 error at most {TARGET_MS} ms: {'met' if worst <= TARGET_MS else 'MISSED'}")
    return int(worst > TARGET_MS)


if __name__ == "__main__":
    sys.exit(main())
