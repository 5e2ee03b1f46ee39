"""Data folders that were filled through a collector, and are kept between runs."""

import os
import shutil
import sys
import time
from dataclasses import dataclass
from datetime import UTC, datetime
from pathlib import Path

from collecting import Programs, Totals

DAY_MS = 86_400_000
WEEK_MS = 7 * DAY_MS
# Ten weeks of turns, and this, stay within the default retention.
KEPT_MS = 2 * WEEK_MS
TRACES = 50_000
# Longer than the quiet that a collector waits for.
QUIET_S = 8


@dataclass
class History:
    data: Path
    turns: int
    weeks: int
    until: int

    def last(self, weeks: int) -> str:
        """The parameters of a range that is open to the turns that arrive."""
        # A turn starts a little before the generator's time for it.
        start = datetime.fromtimestamp((self.until - weeks * WEEK_MS) / 1000 - 3600, UTC)
        return f"from={start:%FT%TZ}&where=source:simulated"

    def whole(self) -> str:
        return self.last(self.weeks)


def histories(programs: Programs, folder: Path, a_week: int, weeks: int) -> tuple[History, History]:
    """One week, and a copy of it with the weeks before added. Made unless they are kept."""
    folder = folder / f"{weeks}x{a_week}"
    note = folder / "until"
    now = int(time.time() * 1000)
    is_kept = note.exists() and now - int(note.read_text()) < KEPT_MS
    until = int(note.read_text()) if is_kept else now
    small = History(folder / "week", a_week, 1, until)
    large = History(folder / "all", a_week * weeks, weeks, until)
    if not is_kept:
        shutil.rmtree(folder, ignore_errors=True)
        fill(programs, small.data, "beacons", turns=a_week, days=7, until=until, seed=1)
        copy(small.data, large.data)
        earlier = {"turns": large.turns - a_week, "days": 7 * (weeks - 1), "until": until - WEEK_MS}
        fill(programs, large.data, "beacons", seed=2, **earlier)
        note.write_text(str(until))
    return small, large


def fill(programs: Programs, data: Path, kind: str, **options: int) -> Totals:
    print(f"sending {options['turns']:,} turns as {kind}", file=sys.stderr)
    with programs.serve(data) as collector:
        with programs.load(kind, collector.port, **options) as load:
            *_, totals = load.each_second()
        collector.stop()
    return totals


def tidy(programs: Programs, history: History) -> None:
    """The files hold the old rows of resent turns, until an idle collector writes them anew."""
    with programs.serve(history.data) as collector:
        before, files = None, set((history.data / "turns").iterdir())
        while files != before:
            time.sleep(QUIET_S)
            before, files = files, set((history.data / "turns").iterdir())
        collector.stop()


def copy(data: Path, to: Path) -> None:
    """A Parquet file never changes, so the copy shares it."""

    def copy_file(source: str, target: str) -> None:
        if source.endswith(".parquet"):
            os.link(source, target)
        else:
            shutil.copy(source, target)

    shutil.copytree(data, to, copy_function=copy_file)
    os.sync()


def disk_bytes(folder: Path) -> int:
    return sum(file.stat().st_size for file in folder.rglob("*") if file.is_file())


def bytes_a_span(programs: Programs, data: Path, traces: int) -> float:
    """With the turns that are made of the spans."""
    totals = fill(programs, data, "spans", turns=traces, days=1)
    return disk_bytes(data) / totals["spans"]
