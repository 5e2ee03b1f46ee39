"""Mixed load with a ledger of what was acknowledged, and the store held to that ledger."""

import re
import subprocess
from collections import Counter
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from pathlib import Path

import duckdb
from collecting import Collector, Load, Programs, started

Checks = list[tuple[bool, str]]

REPORT = re.compile(r'\{"client":\{"id":"(\w+)","seq":(\d+)')
SPAN = re.compile(r'\{"span":\{"trace_id":"(\w+)","id":"(\w+)"')


@contextmanager
def mixed_load(
    programs: Programs, port: int, folder: Path, rate: int, seconds: int
) -> Iterator[list[Load]]:
    """Batches with their spans, single beacons, and for `seconds` a history of past days."""
    streams: list[tuple[str, dict[str, int]]] = [
        ("both", {"rate": rate, "connections": 6}),
        ("beacons", {"rate": rate // 20, "batch": 1, "connections": 16}),
        (
            "beacons",
            {"rate": rate // 10, "turns": seconds * rate // 10, "days": 30, "connections": 2},
        ),
    ]
    with ExitStack() as stack:
        yield [
            stack.enter_context(
                programs.load(kind, port, seed=seed, ledger=folder / f"{seed}.ledger", **options)
            )
            for seed, (kind, options) in enumerate(streams, 1)
        ]


def finish(loads: list[Load]) -> Counter[str]:
    totals: Counter[str] = Counter()
    for load in loads:
        totals.update({name: int(count) for name, count in load.finish().items()})
    return totals


def audit(programs: Programs, data: Path, folder: Path, totals: Counter[str]) -> Checks:
    turns, resent, traces = totals["turns"], totals["resent"], totals["traces"]
    with programs.serve(data) as collector:
        counts = [collector.count(), *map(collector.count, ["felt_slow:true", "witness:both"])]
        _list_evidence(programs, collector, folder / "exported")
        collector.stop()

    def listed(files: str) -> str:
        columns = "{kind: 'text', id: 'text', part: 'text'}"
        return f"read_csv('{folder}/{files}', delim=' ', header=false, columns={columns})"

    def count(query: str) -> int:
        return int(duckdb.sql(f"SELECT count(*) FROM ({query})").fetchall()[0][0])

    ledger, exported = listed("*.ledger"), listed("exported")
    lost = count(f"FROM {ledger} EXCEPT FROM {exported}")
    invented = count(f"FROM {exported} EXCEPT FROM {ledger}")
    sent = f"SELECT id, max(part) = '1' FROM {ledger} WHERE kind = 'turn' GROUP BY id"
    parquet = f"read_parquet('{data}/turns/*.parquet', union_by_name=true)"
    rows = f"SELECT lower(hex(id)), felt_slow = 'true' FROM {parquet}"
    missing, extra = count(f"({sent}) EXCEPT ALL ({rows})"), count(f"({rows}) EXCEPT ALL ({sent})")
    return [
        (
            counts == [turns, resent, traces],
            f"queries show each of {turns:,} turns once, {resent:,} resent and {traces:,} joined "
            f"with their spans {counts}",
        ),
        (
            lost == invented == 0,
            f"the export holds all {turns + resent:,} reports and {totals['spans']:,} spans "
            f"({lost} lost, {invented} never sent)",
        ),
        (
            missing == extra == 0,
            f"DuckDB finds each turn once in the Parquet files ({missing} lost, {extra} extra)",
        ),
    ]


def _list_evidence(programs: Programs, collector: Collector, path: Path) -> None:
    """In the ledger's form."""
    command = programs.command("export", collector)
    with started(command, stdout=subprocess.PIPE) as export, path.open("w") as listing:
        for line in export.stdout or ():
            if found := SPAN.match(line):
                listing.write(f"span {found[1]} {found[2]}\n")
            elif found := REPORT.match(line):
                listing.write(f"turn {found[1]} {found[2]}\n")
        if export.wait() != 0:
            raise RuntimeError("the export failed")
