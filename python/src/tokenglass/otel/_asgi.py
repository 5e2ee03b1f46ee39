"""`watch_turn` and `trace_server_timing` for FastAPI, Starlette and other ASGI apps."""

from collections.abc import Awaitable, Callable, MutableMapping
from typing import Any

from opentelemetry import trace

from tokenglass.otel._turn import trace_server_timing, watch_turn

Scope = MutableMapping[str, Any]
Message = MutableMapping[str, Any]
Receive = Callable[[], Awaitable[Message]]
Send = Callable[[Message], Awaitable[None]]
App = Callable[[Scope, Receive, Send], Awaitable[None]]


def _is_post(scope: Scope) -> bool:
    return bool(scope["method"] == "POST")


class TurnMiddleware:
    """Returns each turn's trace to the page, and reports cold starts, `gc` and cancellation.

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
        exchange = _Exchange(receive, send)
        with watch_turn():
            await self._app(scope, exchange.receive, exchange.send)


class _Exchange:
    def __init__(self, receive: Receive, send: Send) -> None:
        self._receive = receive
        self._send = send
        self._span = trace.get_current_span()
        self._timing = trace_server_timing()
        self._is_complete = False

    async def receive(self) -> Message:
        message = await self._receive()
        # Servers also say this after a whole reply.
        if message["type"] == "http.disconnect" and not self._is_complete:
            self._mark_cancelled()
        return message

    async def send(self, message: Message) -> None:
        if message["type"] == "http.response.start" and self._timing:
            headers = [*message.get("headers", ()), (b"server-timing", self._timing.encode())]
            message = {**message, "headers": headers}
        elif message["type"] == "http.response.body":
            self._is_complete = not message.get("more_body", False)
        try:
            await self._send(message)
        except OSError:
            # From ASGI 2.4 on, this is how a server says that the client has gone.
            self._mark_cancelled()
            raise

    def _mark_cancelled(self) -> None:
        # FastAPI would otherwise report a reader who left as a failed request.
        if self._span.is_recording():
            self._span.set_attribute("llm.outcome", "cancelled")
