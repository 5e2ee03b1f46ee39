"""`kill -9` at random moments: in commits, checkpoints and merges, and while it recovers."""

import math
import random
import time
from pathlib import Path

from collecting import Programs, free_port

from .audit import Checks, audit, finish, mixed_load

TURNS_A_SECOND = 10_000
SHARE_WHILE_STARTING = 0.15
LONGEST_START_S = 0.3


def run(programs: Programs, folder: Path, kills: int, life: float, seed: int) -> Checks:
    dice, port, data = random.Random(seed), free_port(), folder / "data"
    while_starting = in_checkpoint = ended_by_itself = 0
    left: set[Path] = set()
    with mixed_load(programs, port, folder, TURNS_A_SECOND, math.ceil(kills * life / 2)) as loads:
        for number in range(1, kills + 1):
            with programs.starting(data, port) as collector:
                if dice.random() < SHARE_WHILE_STARTING:
                    while_starting += 1
                    time.sleep(dice.uniform(0, LONGEST_START_S))
                else:
                    began = time.monotonic()
                    collector.wait_until_listening()
                    print(f"start {number} took {time.monotonic() - began:.1f} s", flush=True)
                    # A start removes the files of a checkpoint that did not end.
                    in_checkpoint += bool(left - _files(data))
                    time.sleep(dice.uniform(0, life))
                ended_by_itself += collector.process.poll() is not None
            left = _files(data)
        with programs.serve(data, port):
            totals = finish(loads)

    text = (
        f"{kills} kills, {while_starting} of them within {LONGEST_START_S} s of a start and at "
        f"least {in_checkpoint} in a checkpoint, and it always started again"
    )
    return [(ended_by_itself == 0, text), *audit(programs, data, folder, totals)]


def _files(data: Path) -> set[Path]:
    return set(data.glob("turns/*"))
