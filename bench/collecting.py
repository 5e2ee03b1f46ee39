"""A collector and the load generator, as the benchmarks of the store run them."""

import argparse
import json
import os
import re
import socket
import subprocess
import urllib.request
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path
from typing import Any

Totals = dict[str, float]


def free_port() -> int:
    with socket.create_server(("127.0.0.1", 0)) as listener:
        return int(listener.getsockname()[1])


@contextmanager
def started(command: list[str], **settings: Any) -> Iterator[subprocess.Popen[str]]:
    """A process that does not outlive the block."""
    with subprocess.Popen(command, text=True, **settings) as process:
        try:
            yield process
        finally:
            process.kill()


@dataclass
class Collector:
    process: subprocess.Popen[str]
    port: int

    def wait_until_listening(self) -> None:
        if not any(line.startswith("Listening") for line in self.process.stdout or ()):
            raise RuntimeError("the collector did not start")

    def get(self, path: str) -> bytes:
        with urllib.request.urlopen(f"http://127.0.0.1:{self.port}{path}", timeout=600) as response:
            return bytes(response.read())

    def ask(self, query: str) -> Any:
        return json.loads(self.get(f"/api/v1/{query}"))

    def count(self, *filters: str) -> int:
        where = "".join(f"&where={text}" for text in filters)
        return int(self.ask(f"turns?from=-100d&limit=1{where}")["total"])

    def megabytes(self, field: str) -> float:
        """VmRSS is the resident memory now, and VmHWM its peak."""
        status = Path(f"/proc/{self.process.pid}/status").read_text()
        return int(re.findall(rf"{field}:\s+(\d+) kB", status)[0]) * 1024 / 1e6

    def processor_seconds(self) -> float:
        fields = Path(f"/proc/{self.process.pid}/stat").read_text().rsplit(")", 1)[1].split()
        return (int(fields[11]) + int(fields[12])) / os.sysconf("SC_CLK_TCK")

    def stop(self) -> None:
        self.process.terminate()
        if self.process.wait() != 0:
            raise RuntimeError(f"the collector ended with {self.process.returncode}")


@dataclass
class Load:
    process: subprocess.Popen[str]

    def each_second(self) -> Iterator[Totals]:
        """The totals that were acknowledged, until the generator ends."""
        yield from map(json.loads, self.process.stdout or ())
        if self.process.wait() != 0:
            raise RuntimeError("the load generator failed")

    def finish(self) -> Totals:
        """Ends a load that has no limit of its own, once all that it began is acknowledged."""
        if self.process.stdin:
            self.process.stdin.close()
        return list(self.each_second())[-1]


@dataclass
class Programs:
    tokenglass: Path
    generator: Path
    config: str = os.devnull

    @staticmethod
    def add_options(parser: argparse.ArgumentParser) -> None:
        for name in ("--tokenglass", "--load", "--folder"):
            parser.add_argument(name, type=Path, required=True, help=argparse.SUPPRESS)

    @contextmanager
    def starting(self, data: Path, port: int) -> Iterator[Collector]:
        """Leaving the block is a `kill -9`."""
        flags = ["--data", str(data), "--config", self.config, "--listen", f"127.0.0.1:{port}"]
        command = [str(self.tokenglass), "serve", *flags]
        with started(command, stdout=subprocess.PIPE, env={}) as process:
            yield Collector(process, port)

    @contextmanager
    def serve(self, data: Path, port: int = 0) -> Iterator[Collector]:
        with self.starting(data, port or free_port()) as collector:
            collector.wait_until_listening()
            yield collector

    def command(self, name: str, collector: Collector) -> list[str]:
        return [str(self.tokenglass), name, "--collector", f"http://127.0.0.1:{collector.port}"]

    @contextmanager
    def load(self, kind: str, port: int, **options: object) -> Iterator[Load]:
        flags = [word for name, value in options.items() for word in (f"--{name}", str(value))]
        command = [str(self.generator), kind, "--collector", f"127.0.0.1:{port}", *flags]
        with started(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE) as process:
            yield Load(process)
