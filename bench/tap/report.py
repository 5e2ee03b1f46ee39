"""The figures as Markdown, and the tap's targets."""

from figures import quantile

from .delay import Delays

MOST_MEGABYTES = 200


def table(delays: dict[str, Delays], megabytes: dict[str, float], streams: int) -> str:
    timed = ["First token P50", "P90", "Chunk P50", "P99"]
    rows = [["Route", *timed, f"{streams:,} streams"], ["---"] * 6]
    for name, route in delays.items():
        figures = [quantile(route.first_token, percent) for percent in (50, 90)]
        figures += [quantile(route.chunk, percent) for percent in (50, 99)]
        memory = f"{megabytes[name]:.0f} MB" if name in megabytes else "not measured"
        rows.append([name, *(f"{figure:.3f} ms" for figure in figures), memory])
    return "\n".join(f"| {' | '.join(row)} |" for row in rows)


def targets(delays: dict[str, Delays], megabytes: dict[str, float]) -> list[tuple[bool, str]]:
    """Whether each is met, and what it is. A delay is added where it exceeds the direct median."""
    found = [(megabytes["tap"] <= MOST_MEGABYTES, f"memory: at most {MOST_MEGABYTES} MB")]
    samples = {
        "first token": {name: route.first_token for name, route in delays.items()},
        "chunk": {name: route.chunk for name, route in delays.items()},
    }
    for kind, routes in samples.items():
        direct = quantile(routes["direct"], 50)
        added = {name: quantile(values, 50) - direct for name, values in routes.items()}
        limits = {
            "nginx": max(added["nginx"] * 1.5, added["nginx"] + 0.2),
            "LiteLLM": added["LiteLLM"] / 50,
        }
        for peer, limit in limits.items():
            text = f"{kind}: the tap adds {added['tap']:.3f} ms, {peer} {added[peer]:.3f} ms"
            found.append((added["tap"] <= limit, f"{text}; limit {limit:.3f} ms"))
    return found
