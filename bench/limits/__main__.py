"""Runs the cases, and prints a row for each."""

import signal
import sys
import time
from typing import NoReturn

from . import beacons, connections, queries, settings, spans, tap  # noqa: F401
from .case import CASES, Case
from .program import MEMORY_CAP, running


def out_of_time(*_: object) -> NoReturn:
    raise AssertionError("out of time")


def passes(name: str, case: Case) -> bool:
    began, peak, result = time.monotonic(), "", "ok"
    signal.alarm(case.seconds)
    try:
        with running(case.command) as collector:
            case.trial(collector)
            assert collector.call("/healthz").status == 200
            peak = f"{collector.megabytes('VmHWM'):.0f}"
    except Exception as error:
        result = f"FAILED: {error!r}"
    signal.alarm(0)
    took = time.monotonic() - began
    print(f"| {name} | {took:.1f} | {case.seconds} | {peak} | {result} |", flush=True)
    return result == "ok"


def main(names: list[str]) -> int:
    if unknown := set(names) - set(CASES):
        sys.exit(f"no case is named {unknown.pop()}; there are {', '.join(CASES)}")
    signal.signal(signal.SIGALRM, out_of_time)
    print(f"Each process is capped at {MEMORY_CAP >> 30} GiB.\n")
    print("| Case | Seconds | Allowed | Collector's peak, MB | Result |\n|---|--:|--:|--:|---|")
    results = [passes(name, CASES[name]) for name in names or CASES]
    return int(not all(results))


sys.exit(main(sys.argv[1:]))
