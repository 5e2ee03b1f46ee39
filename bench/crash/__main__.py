"""Exit status: 0 nothing was lost or doubled, 1 something was, 2 could not run."""

import argparse
import subprocess
import sys
import traceback
from pathlib import Path
from tempfile import TemporaryDirectory

from collecting import Programs
from figures import machine, verdict

from . import full_disk, kills, round_trip

PARTS = ["kills", "full-disk", "round-trip"]


def main() -> int:
    parser = argparse.ArgumentParser(prog="bench/crash/run", description=__doc__)
    Programs.add_options(parser)
    parser.add_argument("--only", action="append", choices=PARTS, help="may repeat (all)")
    parser.add_argument("--kills", type=int, default=100, help="how many (100)")
    parser.add_argument("--life", type=float, default=2, help="most seconds before each kill (2)")
    parser.add_argument("--turns", type=int, default=200_000, help="in the round trip (200000)")
    parser.add_argument("--seed", type=int, default=1, help="of the kills' moments (1)")
    options = parser.parse_args()
    programs = Programs(options.tokenglass, options.load)

    print(f"Simulated traffic on {machine()}", flush=True)
    status = 0
    for part in options.only or PARTS:
        with TemporaryDirectory(dir=options.folder) as name:
            folder = Path(name)
            if part == "kills":
                checks = kills.run(programs, folder, options.kills, options.life, options.seed)
            elif part == "full-disk":
                checks = full_disk.run(programs, folder)
            else:
                checks = round_trip.run(programs, folder, options.turns)
        status |= verdict([(is_met, f"{part}: {text}") for is_met, text in checks])
        sys.stdout.flush()
    return status


try:
    sys.exit(main())
except (OSError, RuntimeError, subprocess.CalledProcessError):
    traceback.print_exc()
    sys.exit(2)
