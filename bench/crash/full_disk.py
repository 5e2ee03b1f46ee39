"""A small tmpfs that fills up under load, twice. The second time, the collector is killed too."""

import subprocess
import time
import urllib.request
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from shutil import disk_usage

from collecting import Collector, Programs, free_port

from .audit import Checks, audit, finish, mixed_load

TURNS_A_SECOND = 2000
DISK = 512 * 2**20
FIRST_ROOM = 48 * 2**20
# Long enough for a checkpoint to be tried, and to fail.
FULL_FOR_S = 8
PATIENCE_S = 60


def run(programs: Programs, folder: Path) -> Checks:
    port, disk = free_port(), folder / "disk"
    data, ballast = disk / "data", disk / "ballast"
    with _small_disk(disk):
        with mixed_load(programs, port, folder, TURNS_A_SECOND, seconds=20) as loads:
            _fill(ballast, FIRST_ROOM)
            with programs.serve(data, port) as collector:
                refuses = _soon(lambda: _has_refused(collector))
                time.sleep(FULL_FOR_S)
                when_full = collector.count()
                ballast.unlink()
                recovers = _soon(lambda: collector.count() > when_full + 5 * TURNS_A_SECOND)
                _fill(ballast, 0)
                time.sleep(FULL_FOR_S)
            # It may refuse to start now, but must not harm the data by trying.
            with programs.starting(data, port):
                time.sleep(2)
            ballast.unlink()
            with programs.serve(data, port):
                totals = finish(loads)
        return [
            (refuses, f"once it is full, senders get 503 and queries show {when_full:,} turns"),
            (recovers, "once there is room, it takes turns again unaided"),
            *audit(programs, data, folder, totals),
        ]


@contextmanager
def _small_disk(path: Path) -> Iterator[None]:
    path.mkdir()
    subprocess.run(["mount", "-t", "tmpfs", "-o", f"size={DISK}", "tmpfs", path], check=True)
    try:
        yield
    finally:
        subprocess.run(["umount", path], check=True)


def _fill(ballast: Path, room: int) -> None:
    with ballast.open("wb", buffering=0) as file, suppress(OSError):
        while disk_usage(ballast).free > room:
            file.write(bytes(2**20))


def _has_refused(collector: Collector) -> bool:
    with urllib.request.urlopen(f"http://127.0.0.1:{collector.port}/metrics") as response:
        return b'beacons_refused_total{reason="store"}' in response.read()


def _soon(holds: Callable[[], bool]) -> bool:
    deadline = time.monotonic() + PATIENCE_S
    while not holds():
        if time.monotonic() > deadline:
            return False
        time.sleep(0.5)
    return True
