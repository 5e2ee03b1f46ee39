"""Exit status: 0 every target met, 1 one missed, 2 could not run."""

import argparse
import http.client
import re
import resource
import subprocess
import sys
import traceback
from contextlib import ExitStack, closing
from importlib.metadata import version
from pathlib import Path
from tempfile import TemporaryDirectory

from figures import machine, verdict

from . import delay, memory, report, servers

LONGEST_TIMING_S = 100


def main() -> int:
    parser = argparse.ArgumentParser(prog="bench/tap/run", description=__doc__)
    parser.add_argument("--tokenglass", type=Path, required=True, help=argparse.SUPPRESS)
    parser.add_argument("--rounds", type=int, default=80, help="calls on each route (80)")
    parser.add_argument("--streams", type=int, default=2000, help="open at once (2000)")
    options = parser.parse_args()
    _, most_files = resource.getrlimit(resource.RLIMIT_NOFILE)
    resource.setrlimit(resource.RLIMIT_NOFILE, (most_files, most_files))

    with ExitStack() as stack:
        folder = Path(stack.enter_context(TemporaryDirectory()))
        model = stack.enter_context(servers.upstream(folder))
        routes = {
            "direct": model,
            "nginx": stack.enter_context(servers.nginx(folder, model)),
            "LiteLLM": stack.enter_context(servers.litellm(folder, model)),
            "tap": stack.enter_context(servers.tap(folder, model, options.tokenglass)),
        }
        delays = delay.measure(routes, options.rounds, LONGEST_TIMING_S)
        rounds = len(delays["tap"].first_token)
        if spans_exported(routes["tap"]) < rounds:
            raise RuntimeError("the tap did not measure the calls that it passed")
        megabytes = {
            name: memory.peak_megabytes(routes[name], options.streams) for name in ("nginx", "tap")
        }

    nginx = subprocess.run(["nginx", "-v"], capture_output=True, text=True).stderr.split()[2]
    print(f"{rounds} rounds on {machine()}; {nginx}, LiteLLM {version('litellm')}\n")
    print(report.table(delays, megabytes, options.streams), end="\n\n")
    return verdict(report.targets(delays, megabytes))


def spans_exported(tap: servers.Server) -> int:
    with closing(http.client.HTTPConnection("127.0.0.1", tap.port, timeout=10)) as connection:
        connection.request("GET", "/_tokenglass/metrics")
        return int(re.findall(rb"exported_total (\d+)", connection.getresponse().read())[0])


try:
    sys.exit(main())
except (OSError, RuntimeError, EOFError):
    traceback.print_exc()
    sys.exit(2)
