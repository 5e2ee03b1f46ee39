"""Loads a fresh collector, and counts what a query shows afterwards and after a restart."""

import time
from dataclasses import dataclass
from pathlib import Path

from collecting import Collector, Programs, Totals

STRETCH_S = 10
SAMPLED_TRACES = 100


@dataclass
class Scenario:
    title: str
    kind: str
    batch: int
    connections: int
    target: int

    @property
    def unit(self) -> str:
        return "spans" if self.kind == "spans" else "turns"


SCENARIOS = {
    "batched": Scenario("Turns, 100 a beacon", "beacons", 100, 16, 10_000),
    "single": Scenario("Turns, one a beacon", "beacons", 1, 128, 3_000),
    "spans": Scenario("Spans, 512 an export", "spans", 1, 8, 30_000),
}


@dataclass
class Result:
    scenario: Scenario
    count: int
    rate: float
    slowest_rate: float
    retries: int
    microseconds: float
    sent_bytes: float
    disk_bytes: float
    start_megabytes: float
    peak_megabytes: float
    rest_megabytes: float
    is_complete: bool


def measure(scenario: Scenario, programs: Programs, data: Path, seconds: int, rest: int) -> Result:
    options = {"batch": scenario.batch, "connections": scenario.connections, "seconds": seconds}
    with programs.serve(data) as collector:
        time.sleep(2)
        at_start = collector.megabytes("VmRSS")
        began = time.monotonic()
        with programs.load(scenario.kind, collector.port, **options) as load:
            progress = list(load.each_second())
        totals = progress[-1]
        # The clock runs until a query has answered, so no backlog can hide behind the receipts.
        shown = collector.count()
        elapsed = time.monotonic() - began
        processor = collector.processor_seconds()
        time.sleep(rest)
        at_rest, peak = collector.megabytes("VmRSS"), collector.megabytes("VmHWM")
        collector.stop()
    on_disk = sum(path.stat().st_size for path in data.rglob("*") if path.is_file())
    with programs.serve(data) as collector:
        is_complete = shown == totals["turns"] + totals["traces"] and _holds(collector, totals)

    count = int(totals[scenario.unit])
    return Result(
        scenario,
        count,
        rate=count / elapsed,
        slowest_rate=_slowest(progress, scenario.unit),
        retries=int(totals["retries"]),
        microseconds=processor / count * 1e6,
        sent_bytes=totals["bytes"] / count,
        disk_bytes=on_disk / count,
        start_megabytes=at_start,
        peak_megabytes=peak,
        rest_megabytes=at_rest,
        is_complete=is_complete,
    )


def _slowest(progress: list[Totals], unit: str) -> float:
    marks = [(0.0, 0.0), *((totals["seconds"], totals[unit]) for totals in progress)]
    step = min(STRETCH_S, len(marks) - 1)
    pairs = zip(marks, marks[step:], strict=False)
    return min((end[1] - start[1]) / (end[0] - start[0]) for start, end in pairs)


def _holds(collector: Collector, totals: Totals) -> bool:
    """Whether every turn is there, with its resent report or, in a sample, all its spans."""
    if collector.count() != totals["turns"] + totals["traces"]:
        return False
    if not totals["spans"]:
        return collector.count("felt_slow:true") == totals["resent"]
    # The slowest turns lie all over the run.
    sample = collector.ask(f"turns?sort=ttft.server&limit={SAMPLED_TRACES}")["turns"]
    return all(
        collector.ask(f"turns/{turn['id']}")["spans_total"]
        == (7 if turn["dimensions"].get("feature") == "search" else 6)
        for turn in sample
    )
