"""How each client is started, and where it leaves the time to each request's first token."""

import json
from dataclasses import dataclass
from pathlib import Path
from typing import Any, Protocol

from .load import Load


class Client(Protocol):
    def command(self, url: str, load: Load, folder: Path) -> list[str]: ...

    def readings(self, folder: Path) -> dict[str, float]:
        """Milliseconds, by X-Request-Id."""
        ...


@dataclass
class Probe:
    binary: Path

    def command(self, url: str, load: Load, folder: Path) -> list[str]:
        return [
            *(str(self.binary), "probe", "api", url, "--model", "timed", "--prompt", "word " * 8),
            *("--concurrency", str(load.streams), "--rounds", str(load.requests)),
            *("--interval", "0", "--out", str(folder / "run.jsonl")),
        ]

    def readings(self, folder: Path) -> dict[str, float]:
        _, *rounds = json_lines(folder / "run.jsonl")
        return {line["input_id"]: line["metrics"]["ttft.request"] for line in rounds if line["ok"]}


@dataclass
class AIPerf:
    hub_cache: Path

    def command(self, url: str, load: Load, folder: Path) -> list[str]:
        return [
            *("env", "HF_HUB_OFFLINE=1", f"HF_HUB_CACHE={self.hub_cache}"),
            *("aiperf", "profile", "--url", url, "--model", "timed"),
            *("--endpoint-type", "chat", "--streaming", "--tokenizer", "openai-community/gpt2"),
            *("--concurrency", str(load.streams), "--request-count", str(load.requests)),
            *("--isl", "8", "--artifact-dir", str(folder)),
            # It does only what the probe does, and talks only to the server.
            *("--ui-type", "none", "--no-gpu-telemetry", "--no-server-metrics"),
        ]

    def readings(self, folder: Path) -> dict[str, float]:
        return {
            line["metadata"]["x_request_id"]: line["metrics"]["time_to_first_token"]["value"]
            for line in json_lines(folder / "profile_export.jsonl")
            if not line.get("error")
        }


def json_lines(path: Path) -> list[Any]:
    return [json.loads(line) for line in path.read_text().splitlines()]
