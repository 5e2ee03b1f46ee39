"""Sends simulated traffic flat out, from the same machine.

Exit status: 0 every target met, 1 one missed, 2 could not run.
"""

import argparse
import sys
import traceback
from importlib.metadata import version
from pathlib import Path
from tempfile import TemporaryDirectory

from collecting import Programs
from figures import machine, verdict

from . import phoenix, report
from .scenarios import SCENARIOS, measure


def main() -> int:
    names = [*SCENARIOS, "phoenix"]
    parser = argparse.ArgumentParser(prog="bench/ingest/run", description=__doc__)
    Programs.add_options(parser)
    parser.add_argument("--only", action="append", choices=names, help="may repeat (all)")
    parser.add_argument("--seconds", type=int, default=300, help="of load in each scenario (300)")
    parser.add_argument("--rest", type=int, default=30, help="seconds until it counts as idle (30)")
    parser.add_argument("--phoenix-seconds", type=int, default=60, help="of storing (60)")
    options = parser.parse_args()
    programs, chosen = Programs(options.tokenglass, options.load), options.only or names

    print(f"Simulated traffic for {options.seconds} s on {machine()}", flush=True)
    results = []
    # Not the system's temporary folder, which may be in memory.
    for scenario in (SCENARIOS[name] for name in SCENARIOS if name in chosen):
        with TemporaryDirectory(dir=options.folder) as folder:
            results.append(measure(scenario, programs, Path(folder), options.seconds, options.rest))
        print(f"{scenario.title}: {results[-1].rate:,.0f} a second", flush=True)
    peer = None
    if "phoenix" in chosen:
        with TemporaryDirectory(dir=options.folder) as folder:
            peer = phoenix.spans_a_second(programs, Path(folder), options.phoenix_seconds)
        print(f"Arize Phoenix {version('arize-phoenix')}: {peer:,.0f} spans a second")

    if results:
        print("", report.table(results), "", sep="\n")
    return verdict(report.targets(results, peer))


try:
    sys.exit(main())
except (OSError, RuntimeError):
    traceback.print_exc()
    sys.exit(2)
