"""Starts the chats, on loopback, with analytics and outside fonts off."""

import os
import socket
import subprocess
import sys
import time
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

from pixel_oracle import child

HERE = Path(__file__).resolve().parent
STARTUP_S = 90


def free_port() -> int:
    with socket.create_server(("127.0.0.1", 0)) as server:
        return int(server.getsockname()[1])


@contextmanager
def serving(command: list[str], port: int, folder: Path, **variables: str) -> Iterator[str]:
    # A bare environment, so that no key or proxy of the developer's applies.
    env = {"PATH": os.environ["PATH"], "HOME": str(folder), **variables}
    with child(command, cwd=folder, env=env, stdout=subprocess.DEVNULL) as process:
        deadline = time.monotonic() + STARTUP_S
        while process.poll() is None and time.monotonic() < deadline:
            with suppress(ConnectionRefusedError):
                socket.create_connection(("127.0.0.1", port)).close()
                break
            time.sleep(0.2)
        else:
            sys.exit(f"did not start: {' '.join(command)}")
        yield f"http://127.0.0.1:{port}"


@contextmanager
def demo(binary: str, folder: Path) -> Iterator[str]:
    port = free_port()
    with serving([binary, "demo", "--listen", f"127.0.0.1:{port}"], port, folder) as url:
        yield f"{url}/demo/"


@contextmanager
def stock_chat(name: str, model_url: str, folder: Path) -> Iterator[str]:
    port, app = free_port(), str(HERE / f"{name}_chat.py")
    address = ["--host", "127.0.0.1", "--port", str(port)]
    arguments = (
        [app] if name == "gradio" else ["-m", "chainlit", "run", app, "--headless", *address]
    )
    with serving(
        [sys.executable, *arguments],
        port,
        folder,
        OPENAI_BASE_URL=model_url,
        GRADIO_ANALYTICS_ENABLED="False",
        GRADIO_SERVER_NAME="127.0.0.1",
        GRADIO_SERVER_PORT=str(port),
        HF_HUB_OFFLINE="1",
    ) as url:
        yield url
