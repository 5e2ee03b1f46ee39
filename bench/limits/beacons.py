"""The limits of beacons and of labels."""

import gzip
import time
from concurrent.futures import ThreadPoolExecutor
from typing import Any

from .case import case, edge, expect
from .evidence import Json, beacon, compact, now_ms, send, turn
from .program import Program

MILLION = 1_000_000


@case()
def beacon_body(collector: Program) -> None:
    def status(body: Any, **headers: str) -> int:
        return collector.call("/v1/beacons", body, **headers).status

    edge("bytes", 1 << 20, lambda size: status(beacon([turn()]).ljust(size)), 202, 413)
    edge("chunked", 1 << 20, lambda size: status(iter([beacon([turn()]).ljust(size)])), 202, 413)
    edge("turns", 1000, lambda count: status(beacon(turn() for _ in range(count))), 202, 413)
    expect("nesting", status(b'{"version":1,"turns":' + b"[" * MILLION), 400)
    expect(
        "gzip is not inflated", status(gzip.compress(bytes(1 << 26)), content_encoding="gzip"), 400
    )


@case()
def beacon_fields(collector: Program) -> None:
    def fate(sent: Json) -> str:
        receipt = send(collector, sent).json()
        return "rejected" if receipt["rejected"] else "dropped" if receipt["dropped"] else "kept"

    def of_size(size: int) -> str:
        sent = turn(padding="")
        return fate(sent | {"padding": "x" * (size - len(compact(sent)))})

    def with_tags(count: int) -> str:
        return fate(turn(dimensions={f"tag.t{n}": "x" for n in range(count)}))

    def with_script(length: int) -> str:
        return fate(turn(slow_script={"duration": 1, "function": "f" * length}))

    edge("a turn's bytes", 16 << 10, of_size, "kept", "rejected")
    edge("a label", 128, lambda n: fate(turn(dimensions={"app": "商" * n})), "kept", "rejected")
    expect("NUL", fate(turn(dimensions={"app": "\0"})), "rejected")
    edge("a script's name", 128, with_script, "kept", "rejected")
    edge("tags", 8, with_tags, "kept", "dropped")
    edge(
        "a tag's name",
        32,
        lambda n: fate(turn(dimensions={"tag." + "t" * n: 1})),
        "kept",
        "dropped",
    )
    for count, wanted in [(256, "kept"), (257, "rejected")]:
        entries: Json = {
            "arrivals": 1,
            "fps": 60,
            "long_tasks": [1, 1],
            "stalls": [1, 1, "network"],
        }
        for name, entry in entries.items():
            expect(name, fate(turn(timeline={"bucket_ms": 1, name: [entry] * count})), wanted)
    edge("the past", 0, lambda ms: fate(turn(started_at=10**12 - ms)), "kept", "rejected")
    for seconds, wanted in [(299, "kept"), (310, "rejected")]:
        expect("the future", fate(turn(started_at=now_ms() + seconds * 1000)), wanted)
    most = {"gap.max": 86_400_000, "reply.chars": 10**9, "jank.ratio": 1, "fps.mean": 1000}
    for name, limit in most.items():
        for value, wanted in [
            (0, "kept"),
            (-1, "dropped"),
            (limit, "kept"),
            (limit + 1, "dropped"),
        ]:
            expect(f"{name} of {value}", fate(turn(measures={name: value})), wanted)

    def described(turns: int, values: int) -> int:
        unknown = {f"m{n}": 1 for n in range(values)}
        return len(
            send(collector, *(turn(measures=unknown) for _ in range(turns))).json()["dropped"]
        )

    edge("drops of a turn", 16, lambda values: described(1, values), 16, 16)
    edge("drops in an answer", 50, lambda turns: described(turns, 1), 50, 50)


@case()
def beacon_rate(collector: Program) -> None:
    def status(turns: int) -> int:
        return send(collector, *(turn() for _ in range(turns)), via="a proxy").status

    expect("within ten seconds' worth", [status(990), status(1)], [202, 202])
    expect("beyond it", [status(1000), status(1)], [202, 429])
    expect("a direct client", send(collector, turn()).status, 202)


@case(seconds=60)
def beacon_overload(collector: Program) -> None:
    """Three times what may wait for the disk. Each beacon is stored whole or refused whole."""
    bodies = [beacon(turn() for _ in range(1000)) for _ in range(60)]
    with ThreadPoolExecutor(len(bodies)) as pool:
        statuses = list(pool.map(lambda body: collector.call("/v1/beacons", body).status, bodies))
    expect("other answers", set(statuses) - {202, 503}, set())
    assert statuses.count(202) >= 20, statuses
    expect("stored", collector.query("turns?limit=1")["total"], 1000 * statuses.count(202))


@case()
def daily_labels(collector: Program) -> None:
    def stored(dimensions: Json) -> Any:
        sent = turn(dimensions=dimensions)
        send(collector, sent)
        return collector.query(f"turns/{sent['id']}")["dimensions"]

    send(collector, *(turn(dimensions={"release": n}) for n in range(1, 1000)))
    edge("values", 1000, lambda n: stored({"release": n})["release"], "1000", "(other)")
    send(collector, *(turn(dimensions={f"tag.t{n}": 1}) for n in range(1, 32)))
    edge("tag names", 32, lambda n: f"tag.t{n}" in stored({f"tag.t{n}": 1}), True, False)

    send(collector, *(turn(dimensions={"app": n}) for n in range(30)))
    lines = collector.call("/metrics").body.splitlines()
    expect("series", sum(line.startswith(b"tokenglass_turns_total") for line in lines), 21)


@case(seconds=600)
def million_labels(collector: Program) -> None:
    """A million turns of the last hour, each with a user, a session and a release of its own."""
    labels = {"user": "u-@", "session": "s-@", "release": "r-@"}
    template = compact(turn(id="%032x", started_at=0, dimensions=labels))
    template = template.replace(b"@", b"%d").replace(b'"started_at":0', b'"started_at":%d')
    first = now_ms() - 3 * MILLION

    def send_from(start: int) -> None:
        numbers = range(start + 1, start + 1001)
        # The factor spreads the ids as chance would.
        turns = (template % (n * 3**79 % 2**128, first + 3 * n, n, n, n) for n in numbers)
        body = b'{"version":1,"turns":[%s]}' % b",".join(turns)
        while (status := collector.call("/v1/beacons", body).status) == 503:
            time.sleep(0.1)
        expect("a beacon", status, 202)

    with ThreadPoolExecutor(2) as pool:
        list(pool.map(send_from, range(0, MILLION, 1000)))
    for name, groups in [("user", MILLION), ("session", MILLION), ("release", 1001)]:
        expect(name, collector.query(f"summary?by={name}&limit=10000")["total_groups"], groups)
    expect("one user", collector.query("turns?where=user:u-654321")["total"], 1)
    expect("a search", collector.query("turns?q=s-654321")["total"], 1)
    expect("releases", len(collector.query("releases")["releases"]), 1000)
    for route in ["series", "phases", "diagnosis", "budgets?preset=chat", "catalogue"]:
        collector.query(route)
    expect("a scrape", collector.call("/metrics").status, 200)
