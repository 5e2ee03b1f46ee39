"""Starts each server on loopback, and ends it."""

import json
import os
import signal
import socket
import subprocess
import sys
import time
from collections.abc import Iterator
from contextlib import AbstractContextManager, contextmanager, suppress
from dataclasses import dataclass
from pathlib import Path

from .request import KEY

START_TIMEOUT_S = 60

# As one would set it up for streams: no buffering, and connections to the upstream kept open.
NGINX_CONFIG = """
daemon off;
pid nginx.pid;
worker_processes auto;
events {{ worker_connections 8192; }}
http {{
  access_log off;
  client_body_temp_path temp; proxy_temp_path temp;
  fastcgi_temp_path temp; scgi_temp_path temp; uwsgi_temp_path temp;
  upstream model {{ server 127.0.0.1:{upstream}; keepalive 16; }}
  server {{
    listen 127.0.0.1:{port} backlog=4096;
    location / {{
      proxy_pass http://model;
      proxy_http_version 1.1;
      proxy_set_header Connection "";
      proxy_buffering off;
      client_body_buffer_size 16k;
    }}
  }}
}}
"""

# Each of these stops a download or a report.
LITELLM_OFFLINE = [
    "LITELLM_LOCAL_MODEL_COST_MAP",
    "LITELLM_LOCAL_ANTHROPIC_BETA_HEADERS",
    "LITELLM_LOCAL_AUTOROUTER_PRESETS",
    "LITELLM_LOCAL_BLOG_POSTS",
    "LITELLM_LOCAL_POLICY_TEMPLATES",
    "LITELLM_TELEMETRY_DISABLED",
]


@dataclass
class Server:
    port: int
    pid: int


def upstream(folder: Path) -> AbstractContextManager[Server]:
    port = _free_port()
    script = Path(__file__).with_name("upstream.py")
    return _running([sys.executable, str(script), str(port)], port, folder)


def nginx(folder: Path, model: Server) -> AbstractContextManager[Server]:
    port = _free_port()
    (folder / "nginx.conf").write_text(NGINX_CONFIG.format(port=port, upstream=model.port))
    return _running(["nginx", "-p", str(folder), "-c", "nginx.conf", "-e", "stderr"], port, folder)


def litellm(folder: Path, model: Server) -> AbstractContextManager[Server]:
    port = _free_port()
    target = {"model": "openai/bench", "api_base": f"{_url(model)}/v1", "api_key": KEY}
    config = {
        "model_list": [{"model_name": "bench", "litellm_params": target}],
        "general_settings": {"master_key": KEY},
    }
    (folder / "litellm.yaml").write_text(json.dumps(config))
    command = ["litellm", "--config", "litellm.yaml", "--host", "127.0.0.1", "--port", str(port)]
    settings = dict.fromkeys(LITELLM_OFFLINE, "True")
    return _running(command, port, folder, **settings, LITELLM_MODE="PRODUCTION")


def tap(folder: Path, model: Server, binary: Path) -> AbstractContextManager[Server]:
    port = _free_port()
    command = [str(binary.resolve()), "tap", "--listen", f"127.0.0.1:{port}", "--drain", "0"]
    return _running([*command, "--upstream", _url(model), "--collector", _url(model)], port, folder)


def _url(server: Server) -> str:
    return f"http://127.0.0.1:{server.port}"


def _free_port() -> int:
    with socket.create_server(("127.0.0.1", 0)) as listener:
        return int(listener.getsockname()[1])


def _is_listening(port: int) -> bool:
    with socket.socket() as probe:
        return probe.connect_ex(("127.0.0.1", port)) == 0


@contextmanager
def _running(command: list[str], port: int, folder: Path, **settings: str) -> Iterator[Server]:
    log = folder / f"{port}.log"
    with log.open("w") as output:
        process = subprocess.Popen(
            command,
            cwd=folder,
            # No key or proxy setting of the caller's reaches a server.
            env={"PATH": os.environ["PATH"], "HOME": str(folder), **settings},
            stdout=output,
            stderr=output,
            start_new_session=True,
        )
    try:
        deadline = time.monotonic() + START_TIMEOUT_S
        while not _is_listening(port):
            if process.poll() is not None or time.monotonic() > deadline:
                raise RuntimeError(f"{command[0]} did not start:\n{log.read_text()}")
            time.sleep(0.1)
        yield Server(port, process.pid)
    finally:
        with suppress(ProcessLookupError):
            os.killpg(process.pid, signal.SIGKILL)
        process.wait()
