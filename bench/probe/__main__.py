"""Exit status: 0 every target met, 1 one missed, 2 could not run."""

import argparse
import sys
import traceback
from importlib.metadata import version
from pathlib import Path

from figures import machine, quantile, verdict

from . import trial
from .clients import AIPerf, Probe
from .load import LOADS, Load

MOST_CPU_SHARE = 0.1
COLUMNS = ["Streams", "Client", "True P50", "Read P50", "Error P50", "P99", "Max", "CPU"]


def main() -> int:
    parser = argparse.ArgumentParser(prog="bench/probe/run", description=__doc__)
    parser.add_argument("--tokenglass", type=Path, required=True, help=argparse.SUPPRESS)
    parser.add_argument("--tools", type=Path, required=True, help=argparse.SUPPRESS)
    options = parser.parse_args()
    server = options.tools / "timed_server"

    print(f"On {machine()}; AIPerf {version('aiperf')}\n")
    print_row(COLUMNS)
    print_row(["---"] * len(COLUMNS))
    targets = []
    for load in LOADS:
        probe = trial.run(Probe(options.tokenglass), load, server)
        print_row(cells(load, "probe", probe))
        aiperf = trial.run(AIPerf(options.tools / "hub"), load, server)
        print_row(cells(load, "AIPerf", aiperf))
        error, share = quantile(probe.errors_ms(), 99), probe.cpu_s / aiperf.cpu_s
        at, limit = f"{load.streams} at once", load.most_error_ms
        targets += [
            (error <= limit, f"{at}: P99 error {error:.2f} ms; limit {limit} ms"),
            (
                share <= MOST_CPU_SHARE,
                f"{at}: {share:.1%} of AIPerf's CPU; limit {MOST_CPU_SHARE:.0%}",
            ),
        ]
    print()
    return verdict(targets)


def cells(load: Load, client: str, taken: trial.Trial) -> list[str]:
    times = [quantile(taken.true_ms, 50), quantile(taken.read_ms, 50)]
    times += [quantile(taken.errors_ms(), percent) for percent in (50, 99, 100)]
    return [str(load.streams), client, *(f"{ms:.2f} ms" for ms in times), f"{taken.cpu_s:.2f} s"]


def print_row(row: list[str]) -> None:
    print(f"| {' | '.join(row)} |", flush=True)


try:
    sys.exit(main())
except (OSError, RuntimeError):
    traceback.print_exc()
    sys.exit(2)
