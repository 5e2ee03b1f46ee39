"""What the benchmarks beside peers share."""

import math
import os
import platform
import re
from pathlib import Path


def quantile(values: list[float], percent: int) -> float:
    """Nearest-rank."""
    return sorted(values)[math.ceil(len(values) * percent / 100) - 1]


def machine() -> str:
    names = re.findall(r"model name\s*: (.*)", Path("/proc/cpuinfo").read_text())
    return f"{len(os.sched_getaffinity(0))} cores of {names[0] if names else platform.machine()}"


def verdict(targets: list[tuple[bool, str]]) -> int:
    """Prints whether each target is met, and returns the exit status."""
    for is_met, text in targets:
        print("met   " if is_met else "MISSED", text)
    return 0 if all(is_met for is_met, _ in targets) else 1
