"""Every route that reads turns, over the whole range, and the dearest ways to ask."""

import time
from concurrent.futures import ThreadPoolExecutor

from collecting import Collector

from .history import History

# As many as a browser opens to one host.
CONNECTIONS = 6

QUERIES = [
    "summary?",
    "summary?by=region",
    "summary?by=user",
    "summary?by=session",
    "summary?by=trace_id&limit=10000",
    "series?",
    "histogram?",
    "phases?",
    "turns?",
    "turns?sort=ttft.visible&limit=10000",
    "turns?sort=ttft.visible&offset={half}",
    "turns?q=abcdef",
    "diagnosis?",
    "felt_slow?limit=200",
    "budgets?",
    "budgets/waits?",
    "compare?before=device:low&after=device:high",
    "releases?",
]
WITHOUT_RANGE = ["/metrics", "/api/v1/alerts", "/api/v1/catalogue", "/api/v1/status"]


def named_paths(collector: Collector, history: History) -> dict[str, str]:
    """By a name that is the same for any history."""
    whole, half = history.whole(), history.turns // 2
    found = {query.rstrip("?"): f"/api/v1/{query.format(half=half)}&{whole}" for query in QUERIES}
    turn = collector.ask(f"turns?limit=1&order=asc&{whole}")["turns"][0]["id"]
    found["turns/{id}"] = f"/api/v1/turns/{turn}"
    return found | {path.removeprefix("/api/v1/"): path for path in WITHOUT_RANGE}


def milliseconds(collector: Collector, paths: list[str]) -> float:
    """Until all are answered."""
    started = time.perf_counter()
    with ThreadPoolExecutor(CONNECTIONS) as pool:
        list(pool.map(collector.get, paths))
    return (time.perf_counter() - started) * 1000


def one_by_one(collector: Collector, history: History) -> dict[str, float]:
    """The milliseconds of the quicker of two rounds."""
    return {
        name: min(milliseconds(collector, [path]) for _ in range(2))
        for name, path in named_paths(collector, history).items()
    }


def all_at_once(collector: Collector, history: History) -> None:
    milliseconds(collector, list(named_paths(collector, history).values()))
