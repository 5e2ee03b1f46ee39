"""Runs one client under one load, and sets its readings against the server's log."""

import os
import signal
import socket
import subprocess
import time
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from pathlib import Path
from tempfile import TemporaryDirectory

from .clients import Client
from .load import Load

LONGEST_TRIAL_S = 150
POLL_S = 0.2


@dataclass
class Trial:
    true_ms: list[float]
    read_ms: list[float]
    # From the end of the first reply to the end of the last, so without start-up or export.
    cpu_s: float

    def errors_ms(self) -> list[float]:
        return [abs(read - true) for read, true in zip(self.read_ms, self.true_ms, strict=True)]


def run(client: Client, load: Load, server: Path) -> Trial:
    with TemporaryDirectory() as name:
        folder = Path(name)
        log, output = folder / "server.log", folder / "client.log"
        with serving(server, log, load) as url:
            try:
                cpu_s = run_client(client.command(url, load, folder), output, log, load)
            except (RuntimeError, subprocess.TimeoutExpired) as error:
                raise RuntimeError(f"{error}\n{output.read_text()[-3000:]}") from error
        truth = dict(line.split() for line in log.read_text().splitlines())
        readings = client.readings(folder)
    if readings.keys() != truth.keys():
        raise RuntimeError(f"{client} timed {len(readings)} of {len(truth)} requests")
    return Trial([float(truth[key]) for key in readings], list(readings.values()), cpu_s)


@contextmanager
def serving(server: Path, log: Path, load: Load) -> Iterator[str]:
    # It is polled at once, perhaps before the server has started.
    log.touch()
    command = [str(server), str(log), str(load.first_token_ms), str(load.tokens)]
    with (
        socket.create_server(("127.0.0.1", 0), backlog=4096) as listener,
        subprocess.Popen(command, stdin=listener.fileno()) as process,
    ):
        try:
            yield f"http://127.0.0.1:{listener.getsockname()[1]}"
        finally:
            process.kill()


def run_client(command: list[str], output: Path, log: Path, load: Load) -> float:
    """Returns the seconds of CPU that it took under load."""
    deadline = time.monotonic() + LONGEST_TRIAL_S
    with output.open("w") as file:
        process = subprocess.Popen(command, stdout=file, stderr=file, start_new_session=True)

    def cpu_s_after(replies: int) -> float:
        while True:
            # Unreaped, a process that has ended still shows its CPU time.
            has_ended = os.waitid(os.P_PID, process.pid, os.WEXITED | os.WNOHANG | os.WNOWAIT)
            if log.read_bytes().count(b"\n") >= replies:
                return cpu_s_of_session(process.pid)
            if has_ended or time.monotonic() > deadline:
                raise RuntimeError(f"the client did not get through {replies} replies")
            time.sleep(POLL_S)

    try:
        before, after = cpu_s_after(1), cpu_s_after(load.requests)
        if process.wait(deadline - time.monotonic()) != 0:
            raise RuntimeError(f"the client exited with {process.returncode}")
        return after - before
    finally:
        with suppress(ProcessLookupError):
            os.killpg(process.pid, signal.SIGKILL)
        process.wait()


def cpu_s_of_session(session: int) -> float:
    ticks = 0
    for stat in Path("/proc").glob("[0-9]*/stat"):
        with suppress(OSError):
            # After the name, 3 is the session, and 11 to 14 are own and reaped CPU time.
            fields = stat.read_text().rpartition(")")[2].split()
            if int(fields[3]) == session:
                ticks += sum(map(int, fields[11:15]))
    return ticks / os.sysconf("SC_CLK_TCK")
