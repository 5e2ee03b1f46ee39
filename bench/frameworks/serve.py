"""Serves one framework's agent on an inherited socket. It can reach nothing but loopback."""

import gc
import importlib
import socket
import sys
from typing import Any

import uvicorn


def _refuse_other_hosts(event: str, arguments: tuple[Any, ...]) -> None:
    if event == "socket.getaddrinfo":
        host = arguments[0]
    elif event == "socket.connect" and isinstance(arguments[1], tuple):
        host = arguments[1][0]
    else:
        return
    if host not in ("127.0.0.1", b"127.0.0.1"):
        print(f"refused: {host}", flush=True)
        raise PermissionError(f"the agent tried to reach {host}")


if __name__ == "__main__":
    framework, descriptor = sys.argv[1:]
    sys.addaudithook(_refuse_other_hosts)
    app = importlib.import_module(f"{__package__}.{framework}_agent").app
    server = uvicorn.Server(uvicorn.Config(app, log_level="warning", loop="asyncio"))
    # Or a full collection would outlast the tool that it is planted in.
    gc.freeze()
    print("ready", flush=True)
    try:
        server.run([socket.socket(fileno=int(descriptor))])
    except KeyboardInterrupt:
        # Leaving in the ordinary way sends the last spans.
        sys.exit()
