"""The disk, processor time and query time that simulated turns and spans cost in ClickHouse."""

import argparse
import json
import os
import statistics
import subprocess
import sys
import time
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from urllib.request import Request, urlopen

# A billion turns in 30 days.
MEAN_RATE = 386
OLDER_IDS = 10_000_000
QUERIES = {
    "Filtered, grouped P99": "summary?metric=ttft.visible&by=region&where=device:low",
    "Series": "series?metric=ttft.visible",
    "Histogram": "histogram?metric=ttft.visible",
    "Phases": "phases?metric=ttft.visible",
    "Slowest turns": "turns?sort=ttft.visible&limit=50",
    "Diagnosis": "diagnosis?metric=ttft.visible",
}


@contextmanager
def clickhouse() -> Iterator[str]:
    if url := os.environ.get("CLICKHOUSE_URL"):
        yield url.rstrip("/")
        return
    command = [sys.executable, "tests/clickhouse/front.py"]
    with subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE) as front:
        assert front.stdout
        yield front.stdout.readline().decode().strip()


class Trial:
    """One collector on a database of its own."""

    def __init__(self, origin: str, database: str, collector: "subprocess.Popen[str]") -> None:
        assert collector.stdout
        self.origin, self.database, self.pid = origin, database, collector.pid
        listening = next(line for line in collector.stdout if line.startswith("Listening"))
        self.address = listening.split()[1]

    def sql(self, statement: str) -> str:
        headers = {
            "X-ClickHouse-User": os.environ.get("TOKENGLASS_STORE_USER", "default"),
            "X-ClickHouse-Key": os.environ.get("TOKENGLASS_STORE_PASSWORD", ""),
        }
        request = Request(f"{self.origin}/?database={self.database}", statement.encode(), headers)
        with urlopen(request) as answer:
            return str(answer.read().decode().strip())

    def core_seconds(self) -> tuple[float, float]:
        """So far, of the collector and of the engine."""
        ticks = Path(f"/proc/{self.pid}/stat").read_text().split()[13:15]
        engine = self.sql(
            "SELECT sum(value) / 1e6 FROM system.events"
            " WHERE event IN ('UserTimeMicroseconds', 'SystemTimeMicroseconds')"
        )
        return sum(map(int, ticks)) / os.sysconf("SC_CLK_TCK"), float(engine)

    def load(self, title: str, *arguments: object) -> dict[str, float]:
        """Sends, waits until all is assembled, and prints what that took."""
        before, began = self.core_seconds(), time.monotonic()
        command = [os.environ["TOKENGLASS_LOAD"], *map(str, arguments), "--collector", self.address]
        sent: dict[str, float] = json.loads(subprocess.check_output(command).splitlines()[-1])
        acknowledged = time.monotonic()
        while self.sql("SELECT count() FROM work FINAL WHERE NOT is_done") != "0":
            time.sleep(0.1)
        ended, after = time.monotonic(), self.core_seconds()
        collector, engine = (new - old for old, new in zip(before, after, strict=True))
        print(
            f"{title}: {sent['turns']:,} turns and {sent['spans']:,} spans in"
            f" {ended - began:.1f} s, the last shown {ended - acknowledged:.1f} s after its answer."
            f" Core-seconds: collector {collector:.1f}, engine {engine:.1f}."
        )
        return sent

    def print_disk(self, count: float, unit: str) -> None:
        sizes = {}
        for table in ("evidence", "outline", "turns"):
            self.sql(f"OPTIMIZE TABLE {table} FINAL")
            size = self.sql(
                "SELECT sum(bytes_on_disk) FROM system.parts"
                f" WHERE active AND database = '{self.database}' AND table = '{table}'"
            )
            sizes[table] = int(size) / count
        parts = ", ".join(f"{table} {size:.0f}" for table, size in sizes.items())
        print(f"  Disk: {sum(sizes.values()):.0f} bytes a {unit} ({parts})")

    def print_query_times(self) -> None:
        turns = int(self.sql("SELECT count() FROM turns FINAL WHERE NOT is_gone"))
        print(f"Queries over {turns:,} turns, the median of 3:")
        for title, route in QUERIES.items():
            url = f"http://{self.address}/api/v1/{route}&from=-30d&where=source:simulated"
            times, before = [], self.core_seconds()[1]
            for _ in range(3):
                began = time.monotonic()
                with urlopen(url) as answer:
                    answer.read()
                times.append(time.monotonic() - began)
            engine = (self.core_seconds()[1] - before) / 3
            print(f"  {title}: {statistics.median(times):.2f} s, engine {engine:.2f} core-seconds")


@contextmanager
def trial(origin: str) -> Iterator[Trial]:
    database = f"tokenglass_bench_{time.time_ns()}"
    command = [os.environ["TOKENGLASS_BIN"], "serve", "--listen", "127.0.0.1:0"]
    command += ["--store", f"{origin}/{database}"]
    with subprocess.Popen(command, stdout=subprocess.PIPE, text=True) as collector:
        try:
            started = Trial(origin, database, collector)
            yield started
        finally:
            collector.terminate()
    started.sql(f"DROP DATABASE {database} SYNC")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--turns", type=int, default=100_000, help="sent at full speed")
    parser.add_argument("--seconds", type=int, default=20, help="at the steady rate")
    options = parser.parse_args()

    with clickhouse() as origin:
        with trial(origin) as it:
            print(f"ClickHouse {it.sql('SELECT version()')}, {os.cpu_count()} cores")
            in_bulk = ["--turns", options.turns, "--days", 1, "--batch", 250, "--connections", 32]
            it.print_disk(it.load("Beacons", "beacons", *in_bulk)["turns"], "turn")
            it.sql(
                "INSERT INTO turns SELECT * EXCEPT number"
                " REPLACE (started_at - toInt64(number) * 86400000 AS started_at)"
                " FROM turns CROSS JOIN numbers(1, 9) AS days"
            )
            it.sql("OPTIMIZE TABLE turns FINAL")
            it.print_query_times()

        with trial(origin) as it:
            in_bulk[1] = options.turns // 2
            it.print_disk(it.load("Spans alone", "spans", *in_bulk)["spans"], "span")

        with trial(origin) as it:
            # Looking ids up is the one cost of ingest that grows with what is stored.
            it.sql(
                "INSERT INTO outline (key, kind, started_at)"
                " SELECT reinterpretAsUInt128(sipHash128(number)), 'report',"
                " toUnixTimestamp64Milli(now64(3)) - number % 3 * 30 * 86400000"
                f" FROM numbers({OLDER_IDS})"
            )
            it.sql("OPTIMIZE TABLE outline FINAL")
            steady = ["--rate", MEAN_RATE, "--seconds", options.seconds, "--batch", 10]
            title = f"{MEAN_RATE} turns a second, after {OLDER_IDS:,} ids"
            it.load(title, "both", *steady, "--connections", 64)


if __name__ == "__main__":
    main()
