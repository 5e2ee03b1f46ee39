"""Simulated traffic that must arrive, and the queries of people and of Prometheus."""

import gzip
import heapq
import random
import time
from collections.abc import Callable
from dataclasses import dataclass, field

from limits.case import expect
from limits.evidence import MARKS, Json, export, model_call, new_id, post_export, send, span, turn
from limits.program import Program

LATEST_S = 90
QUERIES = [
    "summary?by=region",
    "summary?by=user",
    "series",
    "histogram",
    "phases",
    "turns?sort=ttft.visible",
    "turns?q=u-12",
    "diagnosis",
    "budgets",
    "compare?before=release:1&after=release:2",
    "alerts",
    "status",
]


@dataclass
class GoodTraffic:
    collector: Program
    #: What each acknowledged turn must come to: its wait, its witness and whether it felt slow.
    expected: dict[str, tuple[float, str, str]] = field(default_factory=dict)
    late: list[tuple[float, float, Callable[[], None]]] = field(default_factory=list)

    def chat(self) -> None:
        self._report(self._turn("client"))

    def batch(self) -> None:
        self._report(*(self._turn("client") for _ in range(10)))

    def joined(self) -> None:
        """A beacon and its spans, either of which may come long after the other."""
        trace = new_id()
        page = self._turn("both") | {"trace_id": trace, "span_id": f"{1:016x}"}
        body = gzip.compress(export([span(trace, 1, kind=2), model_call(trace, 2, 1)]))

        def spans() -> None:
            answer = post_export(self.collector, body, content_encoding="gzip")
            expect("an export", (answer.status, answer.json()), (200, {}))

        def report() -> None:
            self._report(page)

        first, second = random.sample([spans, report], 2)
        first()
        self._later(second)

    def felt_slow(self) -> None:
        """A turn, its second version, and a late repeat of its first."""
        first = self._turn("client", felt_slow="true")
        second = first | {"seq": 1, "dimensions": first["dimensions"] | {"felt_slow": True}}
        self._report(first)
        self._later(lambda: self._report(second))
        self._later(lambda: self._report(first))

    def query(self) -> None:
        route = random.choice(QUERIES)
        self.collector.query(f"{route}{'&' if '?' in route else '?'}from=-5m")

    def scrape(self) -> None:
        expect("a scrape", self.collector.call("/metrics").status, 200)

    def send_late(self, until: float) -> None:
        while self.late and self.late[0][0] <= until:
            heapq.heappop(self.late)[2]()

    def stored(self) -> dict[str, tuple[float, str, str]]:
        found = {}
        for offset in range(0, self.collector.query("turns?limit=1")["total"], 10_000):
            for each in self.collector.query(f"turns?limit=10000&offset={offset}")["turns"]:
                labels = each["dimensions"]
                wait = each["metrics"].get("ttft.visible")
                found[each["id"]] = (wait, labels["witness"], labels["felt_slow"])
        return found

    def _turn(self, witness: str, felt_slow: str = "false") -> Json:
        labels = {
            "app": "simulated-soak",
            "region": random.choice(["sg", "us", "de"]),
            "release": random.randint(1, 2),
            "user": f"u-{random.randrange(10**6)}",
            "session": new_id(),
        }
        visible = 520 + round(random.lognormvariate(4, 1))
        sent = turn(dimensions=labels, marks=MARKS | {"visible": visible, "end": visible + 2000})
        self.expected[sent["id"]] = (visible, witness, felt_slow)
        return sent

    def _report(self, *turns: Json) -> None:
        expect("a beacon", send(self.collector, *turns).json().get("accepted"), len(turns))

    def _later(self, action: Callable[[], None]) -> None:
        delay = LATEST_S * random.random() ** 3
        heapq.heappush(self.late, (time.monotonic() + delay, random.random(), action))
