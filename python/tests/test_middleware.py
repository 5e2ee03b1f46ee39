import asyncio
from contextlib import suppress

import pytest
from fastapi import FastAPI, Response
from fastapi.testclient import TestClient

from tokenglass.otel import TurnMiddleware


def client_of(*, tracing: bool = True, **options) -> TestClient:
    app = FastAPI(telemetry={"tracing": tracing})
    app.add_middleware(TurnMiddleware, **options)

    @app.api_route("/chat", methods=["GET", "POST"])
    def chat() -> Response:
        return Response(headers={"server-timing": "db;dur=3"})

    return TestClient(app)


def test_adds_the_server_span_beside_the_apps_own_timing(exported):
    # As a context manager, the client also sends lifespan events through the middleware.
    with client_of() as client:
        own, added = client.post("/chat").headers.get_list("server-timing")
    ids = exported("POST /chat")[0].context
    assert own == "db;dur=3"
    assert added.startswith(f'traceparent;desc="00-{ids.trace_id:032x}-{ids.span_id:016x}-')


@pytest.mark.parametrize(
    ("options", "other", "turn"),
    [({}, "GET", "POST"), ({"is_turn": lambda scope: scope["method"] == "GET"}, "POST", "GET")],
)
def test_other_requests_pass_untouched_and_leave_the_cold_start(exported, options, other, turn):
    client = client_of(**options)
    assert client.request(other, "/chat").headers["server-timing"] == "db;dur=3"
    client.request(turn, "/chat")
    assert exported(f"{turn} /chat")[0].attributes["faas.coldstart"] is True


def test_adds_nothing_when_tracing_is_off():
    assert client_of(tracing=False).post("/chat").headers["server-timing"] == "db;dur=3"


@pytest.mark.parametrize(
    ("more_body", "send_fails", "outcome"),
    [(False, False, None), (True, False, "cancelled"), (False, True, "cancelled")],
)
def test_a_reader_who_leaves_before_the_end_cancels_the_turn(
    tracer, exported, more_body, send_fails, outcome
):
    async def app(_scope, receive, send):
        await send({"type": "http.response.body", "more_body": more_body})
        await receive()

    async def receive():
        return {"type": "http.disconnect"}

    async def send(_message):
        if send_fails:
            raise ConnectionResetError

    with tracer.start_as_current_span("server"), suppress(ConnectionResetError):
        asyncio.run(TurnMiddleware(app)({"type": "http", "method": "POST"}, receive, send))
    assert exported("server")[0].attributes.get("llm.outcome") == outcome
