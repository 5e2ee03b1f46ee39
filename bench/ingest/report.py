"""The table of results, and the targets."""

from collections.abc import Callable

from .scenarios import STRETCH_S, Result

PEAK_MEGABYTES = 300
IDLE_MEGABYTES = 30
TIMES_PHOENIX = 100

ROWS: dict[str, Callable[[Result], float]] = {
    "Stored": lambda result: result.count,
    "A second": lambda result: result.rate,
    f"A second, slowest {STRETCH_S} s": lambda result: result.slowest_rate,
    "Requests sent again": lambda result: result.retries,
    "Processor µs each": lambda result: result.microseconds,
    "Bytes each, sent": lambda result: result.sent_bytes,
    "Bytes each, on disk": lambda result: result.disk_bytes,
    "MB at start": lambda result: result.start_megabytes,
    "MB at peak": lambda result: result.peak_megabytes,
    "MB idle afterwards": lambda result: result.rest_megabytes,
}


def table(results: list[Result]) -> str:
    lines = [" " * 24 + "".join(f"{result.scenario.title:>23}" for result in results)]
    for title, figure in ROWS.items():
        lines.append(f"{title:24}" + "".join(f"{figure(result):23,.0f}" for result in results))
    return "\n".join(lines)


def targets(results: list[Result], phoenix: float | None) -> list[tuple[bool, str]]:
    checks = []
    for result in results:
        title, target = result.scenario.title, result.scenario.target
        idle = max(result.start_megabytes, result.rest_megabytes)
        checks += [
            (result.is_complete, f"{title}: all that was acknowledged shows, also after a restart"),
            (result.rate >= target, f"{title}: {target:,} a second"),
            (result.peak_megabytes < PEAK_MEGABYTES, f"{title}: under {PEAK_MEGABYTES} MB"),
            (idle < IDLE_MEGABYTES, f"{title}: under {IDLE_MEGABYTES} MB when idle"),
        ]
        if phoenix and result.scenario.unit == "spans":
            times = result.rate / phoenix
            checks.append(
                (times >= TIMES_PHOENIX, f"{title}: {TIMES_PHOENIX} times Phoenix ({times:.0f})")
            )
    return checks
