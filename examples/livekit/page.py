"""Serves the page, and a ticket to a new room for each call."""

import os
import uuid
from pathlib import Path

from aiohttp import web
from livekit import api

HERE = Path(__file__).parent
COLLECTOR = os.environ.get("TOKENGLASS_COLLECTOR", "http://127.0.0.1:4318")


async def page(_: web.Request) -> web.Response:
    html = (HERE / "index.html").read_text().replace("COLLECTOR", COLLECTOR)
    return web.Response(text=html, content_type="text/html")


async def client(_: web.Request) -> web.FileResponse:
    return web.FileResponse(HERE / "node_modules/livekit-client/dist/livekit-client.umd.js")


async def ticket(_: web.Request) -> web.Response:
    grants = api.VideoGrants(room_join=True, room=uuid.uuid4().hex)
    token = api.AccessToken().with_identity("caller").with_grants(grants)
    return web.json_response({"url": os.environ["LIVEKIT_URL"], "token": token.to_jwt()})


if __name__ == "__main__":
    app = web.Application()
    app.add_routes(
        [web.get("/", page), web.get("/livekit-client.js", client), web.post("/ticket", ticket)]
    )
    web.run_app(app, host="127.0.0.1", port=8000)
