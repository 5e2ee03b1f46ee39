"""The limits of `tokenglass.toml`."""

from .case import case, edge
from .program import Program, Refused, running


@case()
def settings(collector: Program) -> None:
    def starts(config: str) -> bool:
        try:
            with running("serve", config=config):
                return True
        except Refused as refusal:
            assert ", column " in str(refusal), refusal
            return False

    def budgets(count: int, name: str = "n") -> bool:
        entry = '[[budgets]]\nrule = "total p90 < {}ms"\nname = "{}"\n'
        return starts("".join(entry.format(n + 1, name) for n in range(count)))

    def receiver(length: int) -> bool:
        return starts(f"receivers.{'r' * length} = {{ kind = 'webhook', url = '{collector.url}' }}")

    edge("budgets", 200, budgets, True, False)
    edge("a budget's name", 80, lambda length: budgets(1, "商" * length), True, False)
    edge("a receiver's name", 40, receiver, True, False)
    edge("silence", 255, lambda n: starts(f"alerts.silence_minutes = {n}"), True, False)
    edge("checks", 255, lambda n: starts(f"alerts.check_seconds = {n}"), True, False)
    edge("a token", 15, lambda n: starts(f"access.read_tokens = ['{'t' * n}']"), False, True)
