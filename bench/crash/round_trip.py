"""Exports one collector, imports the file into another, and asks both the same questions."""

import subprocess
import time
from datetime import datetime, timezone
from pathlib import Path
from typing import Any

from collecting import Collector, Programs

from .audit import Checks

QUESTIONS = [
    "summary?by=region",
    "summary?metric=ttft.server&by=witness",
    "summary?metric=phase.paint&by=release&where=device:low",
    "summary?metric=total&by=felt_slow",
    "series?metric=gap.p95",
    "histogram?metric=ttft.visible",
    "phases?metric=ttft.visible",
    "diagnosis?metric=ttft.visible",
    "releases?where=app:shop",
    "turns?sort=ttft.visible&limit=200",
    "turns?where=witness:server&limit=200",
]


def run(programs: Programs, folder: Path, turns: int) -> Checks:
    backup = folder / "backup.jsonl.gz"
    with programs.serve(folder / "first") as first, programs.serve(folder / "second") as second:
        for seed, (kind, count) in enumerate([("both", turns), ("spans", turns // 20)], 1):
            with programs.load(kind, first.port, turns=count, days=70, seed=seed) as load:
                load.finish()
        exporting = _seconds([*programs.command("export", first), "--out", str(backup)])
        importing = _seconds([*programs.command("import", second), str(backup)])

        until = datetime.now(timezone.utc).strftime("%Y-%m-%dT23:59:59Z")
        start = datetime.fromtimestamp(time.time() - 72 * 86400, timezone.utc)
        period = f"from={start:%Y-%m-%dT00:00:00Z}&to={until}"
        answers, again = _answers(first, period), _answers(second, period)
        count = first.count()

    differing = [question for question in answers if answers[question] != again.get(question)]
    megabytes = backup.stat().st_size / 1e6
    text = (
        f"{len(answers)} answers on {count:,} turns are identical after an export of "
        f"{exporting:.0f} s ({megabytes:.0f} MB) and an import of {importing:.0f} s"
    )
    return [(not differing, " ".join([text, *differing[:10]]))]


def _seconds(command: list[str]) -> float:
    began = time.monotonic()
    subprocess.run(command, check=True)
    return time.monotonic() - began


def _answers(collector: Collector, period: str) -> dict[str, Any]:
    answers = {question: collector.ask(f"{question}&{period}") for question in QUESTIONS}
    for question in [name for name in QUESTIONS if name.startswith("turns")]:
        for turn in answers[question]["turns"]:
            answers[f"turns/{turn['id']}"] = collector.ask(f"turns/{turn['id']}")
    return answers
