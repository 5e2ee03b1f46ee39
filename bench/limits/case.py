"""The list of cases, and how they state what they expect."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

from .program import Program

Trial = Callable[[Program], None]


@dataclass
class Case:
    trial: Trial
    seconds: int
    command: str


CASES: dict[str, Case] = {}


def case(seconds: int = 30, command: str = "serve") -> Callable[[Trial], None]:
    """Each case gets a collector of its own, and fails once `seconds` have passed."""

    def add(trial: Trial) -> None:
        CASES[trial.__name__] = Case(trial, seconds, command)

    return add


def expect(what: str, found: Any, wanted: Any) -> None:
    assert found == wanted, f"{what}: {found!r:.300}, not {wanted!r:.300}"


def edge(what: str, limit: int, attempt: Callable[[int], Any], within: Any, beyond: Any) -> None:
    expect(f"{what} at {limit}", attempt(limit), within)
    expect(f"{what} at {limit + 1}", attempt(limit + 1), beyond)
