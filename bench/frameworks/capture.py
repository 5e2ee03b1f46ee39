"""Holds one conversation with a real framework, and keeps what it and the page sent."""

import asyncio
import os
import signal
import socket
import sys
import tempfile
import wave
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

import aiohttp
from aiohttp import web

from . import script
from .caller import Caller
from .services import Services

HERE = Path(__file__).resolve().parent
REPOSITORY = HERE.parents[1]
# The browser's caller cannot listen, so it leaves this long for the greeting and for each reply.
BROWSER_SILENCE = 6


@dataclass(frozen=True)
class Scenario:
    framework: str
    route: str
    steps: list[script.Step]
    in_browser: bool = False


@dataclass
class Capture:
    # Protobuf messages merge when joined, so this is one export with the spans in order of arrival.
    spans: bytes = b""
    beacons: list[Any] = field(default_factory=list)
    exchanges: list[dict[str, Any]] = field(default_factory=list)


async def capture(scenario: Scenario, collector: str) -> Capture:
    captured, services = Capture(), Services()
    script.spoken_reply("")
    async with aiohttp.ClientSession() as client:

        async def relay(request: web.Request) -> web.Response:
            body = await request.read()
            if request.path == "/v1/traces":
                captured.spans += body
            elif request.path == "/v1/beacons" and body:
                captured.beacons.append(await request.json())
            kept = {"content-type", "origin", "user-agent"}
            headers = {key: own for key, own in request.headers.items() if key.lower() in kept}
            url = collector + request.path
            async with client.request(request.method, url, data=body, headers=headers) as reply:
                allowed = {"access-control-allow-origin": "*", "content-type": reply.content_type}
                return web.Response(status=reply.status, body=await reply.read(), headers=allowed)

        routes = [*services.routes(), web.route("*", "/{rest:.*}", relay)]
        async with _serving(routes) as stand_ins, _agent(scenario.framework, stand_ins) as agent:
            if scenario.in_browser:
                await _call_from_browser(agent, scenario.steps)
            else:
                async with client.ws_connect(agent + scenario.route) as call:
                    captured.exchanges = await Caller(call, services).converse(scenario.steps)
    return captured


@asynccontextmanager
async def _serving(routes: list[web.RouteDef]) -> AsyncIterator[str]:
    app = web.Application(client_max_size=2**25)
    app.add_routes(routes)
    runner = web.AppRunner(app, shutdown_timeout=1)
    await runner.setup()
    await web.TCPSite(runner, "127.0.0.1", 0).start()
    try:
        yield f"http://127.0.0.1:{runner.addresses[0][1]}"
    finally:
        await runner.cleanup()


@asynccontextmanager
async def _agent(framework: str, stand_ins: str) -> AsyncIterator[str]:
    paths = [REPOSITORY, REPOSITORY / "python/src", REPOSITORY / "examples" / framework]
    # A bare environment, so that no key or setting of the caller's reaches the framework.
    environment = {
        "PYTHONPATH": os.pathsep.join([*map(str, paths), os.environ.get("PYTHONPATH", "")]),
        "TOKENGLASS_COLLECTOR": stand_ins,
        "MODEL_BASE_URL": f"{stand_ins}/v1",
        "MODEL_API_KEY": f"{script.MARK}-KEY",
        "OTEL_BSP_SCHEDULE_DELAY": "1000",
        "OTEL_RESOURCE_ATTRIBUTES": "tokenglass.source=simulated",
        "LOGURU_LEVEL": "WARNING",
        "ORT_DISABLE_TELEMETRY": "1",
    }
    with socket.create_server(("127.0.0.1", 0)) as listener:
        descriptor = listener.fileno()
        command = [sys.executable, "-m", f"{__package__}.serve", framework, str(descriptor)]
        process = await asyncio.create_subprocess_exec(
            *command, env=environment, pass_fds=[descriptor], stdout=asyncio.subprocess.PIPE
        )
        try:
            assert process.stdout
            if await process.stdout.readline() != b"ready\n":
                raise RuntimeError(f"the {framework} agent did not start")
            yield f"http://127.0.0.1:{listener.getsockname()[1]}"
        finally:
            if process.returncode is None:
                process.send_signal(signal.SIGINT)
            output, _ = await process.communicate()
    if b"refused" in output:
        raise RuntimeError(f"{framework} tried to reach another host:\n{output.decode()}")


async def _call_from_browser(page: str, steps: list[script.Step]) -> None:
    silence = bytes(BROWSER_SILENCE * script.MICROPHONE_RATE * 2)
    phrases = [script.speech(step.phrases[0], script.MICROPHONE_RATE) for step in steps]
    samples = silence.join([b"", *phrases, b""])
    with tempfile.NamedTemporaryFile(suffix=".wav") as file:
        with wave.open(file.name, "wb") as recording:
            recording.setparams((1, 2, script.MICROPHONE_RATE, 0, "NONE", ""))
            recording.writeframes(samples)
        seconds = str(len(samples) / 2 / script.MICROPHONE_RATE)
        browser = ["node", str(HERE / "browser.js"), page, file.name, seconds]
        if await (await asyncio.create_subprocess_exec(*browser)).wait():
            raise RuntimeError("Chromium failed")
