"""`watch_turn` and `trace_server_timing` for FastAPI, Starlette and other ASGI apps."""

from collections.abc import Awaitable, Callable, MutableMapping
from typing import Any

from tokenglass.otel._turn import trace_server_timing, watch_turn

Scope = MutableMapping[str, Any]
Message = MutableMapping[str, Any]
Receive = Callable[[], Awaitable[Message]]
Send = Callable[[Message], Awaitable[None]]
App = Callable[[Scope, Receive, Send], Awaitable[None]]


def _is_post(scope: Scope) -> bool:
    return bool(scope["method"] == "POST")


class TurnMiddleware:
    """Returns each turn's trace to the page, and reports cold starts and `gc` spans.

    It makes no server span, so it goes inside whatever does. `is_turn` picks turns from the HTTP
    requests, so that a health check does not use up the cold start.
    """

    def __init__(self, app: App, *, is_turn: Callable[[Scope], bool] = _is_post) -> None:
        self._app = app
        self._is_turn = is_turn

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        if scope["type"] != "http" or not self._is_turn(scope):
            await self._app(scope, receive, send)
            return
        timing = trace_server_timing()

        async def send_with_trace(message: Message) -> None:
            if timing and message["type"] == "http.response.start":
                headers = [*message.get("headers", ()), (b"server-timing", timing.encode())]
                message = {**message, "headers": headers}
            await send(message)

        with watch_turn():
            await self._app(scope, receive, send_with_trace)
