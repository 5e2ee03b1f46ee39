"""Sends the mix, prints the collector's state each minute, and judges the run."""

import math
import os
import random
import statistics
import sys
import time
from collections import Counter
from collections.abc import Callable

from limits.program import Program, running

from .bad import BadTraffic
from .good import GoodTraffic

CONFIG = '[[budgets]]\npreset = "chat"\n'
#: The last quarter's median memory may exceed the third's by this share, or by this many MB.
LEVEL_SHARE, LEVEL_MB = 0.1, 5


def mix(good: GoodTraffic, bad: BadTraffic) -> dict[Callable[[], None], float]:
    """Each kind of traffic, and how often it comes in a second."""
    return {
        good.chat: 8,
        good.batch: 0.5,
        good.joined: 5,
        good.felt_slow: 1,
        good.query: 1,
        good.scrape: 1 / 15,
        bad.malformed: 1,
        bad.foreign: 1,
        bad.oversized: 0.5,
        bad.bomb: 1 / 30,
        bad.dropped: 2,
        bad.stalled: 1,
    }


def soak(collector: Program, minutes: int) -> bool:
    good, bad = GoodTraffic(collector), BadTraffic(collector)
    rates = mix(good, bad)
    sent: Counter[str] = Counter()
    memory = []
    began = time.monotonic()
    print("| Minute | Turns | Resident MB, median | Open files |\n|--:|--:|--:|--:|")
    for second in range(1, 60 * minutes + 1):
        actions = random.choices(list(rates), list(rates.values()), k=round(sum(rates.values())))
        for index, action in enumerate(actions):
            time.sleep(max(0, began + second - 1 + index / len(actions) - time.monotonic()))
            action()
            sent[action.__name__] += 1
        good.send_late(until=time.monotonic())
        memory.append(collector.megabytes("VmRSS"))
        if second % 60 == 0:
            files = len(os.listdir(f"/proc/{collector.process.pid}/fd"))
            row = [second // 60, len(good.expected), round(statistics.median(memory[-60:])), files]
            print("|", " | ".join(map(str, row)), "|", flush=True)

    took, peak = time.monotonic() - began, collector.megabytes("VmHWM")
    own, theirs = time.process_time() / took, collector.processor_seconds() / took
    good.send_late(until=math.inf)
    stored, expected = good.stored(), good.expected
    lost, extra = expected.keys() - stored.keys(), stored.keys() - expected.keys()
    wrong = [id for id in expected.keys() - lost if stored[id] != expected[id]]
    quarter = len(memory) // 4
    third, last = (statistics.median(memory[n * quarter :][:quarter]) for n in (2, 3))
    is_level = last - third <= max(LEVEL_SHARE * third, LEVEL_MB)

    print(f"\nSent: {', '.join(f'{count} {name}' for name, count in sent.most_common())}")
    print(f"Turns: {len(expected)} sent, {len(lost)} lost, {len(extra)} extra, {len(wrong)} wrong")
    print(f"Memory: {third:.0f} MB in the third quarter and {last:.0f} MB in the last,", end=" ")
    print(f"which is {'level' if is_level else 'NOT LEVEL'}; {peak:.0f} MB at the peak")
    print(f"Share of a core: {theirs:.1%} for the collector, {own:.1%} for the sender")
    return is_level and not (lost or extra or wrong)


random.seed(1)
with running("serve", config=CONFIG) as started:
    sys.exit(not soak(started, int(sys.argv[1]) if sys.argv[1:] else 20))
