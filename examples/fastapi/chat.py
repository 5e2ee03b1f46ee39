"""The chat backend's ordinary parts: settings, the page and the call to the model."""

import os
from collections.abc import Mapping
from pathlib import Path

from fastapi import FastAPI
from fastapi.responses import HTMLResponse
from openai import AsyncOpenAI, AsyncStream
from openai.types.chat import ChatCompletionChunk
from pydantic import BaseModel

APP_NAME = "fastapi-example"
COLLECTOR = os.environ.get("TOKENGLASS_COLLECTOR", "http://127.0.0.1:4318")
MODEL = os.environ.get("MODEL", "simulated-chat")
DONE = "data: [DONE]\n\n"

_completions = AsyncOpenAI(
    base_url=os.environ.get("MODEL_BASE_URL", f"{COLLECTOR}/demo/model/v1"),
    api_key=os.environ.get("MODEL_API_KEY", "none"),
).chat.completions


class Question(BaseModel):
    prompt: str


def app_with_page() -> FastAPI:
    page = (Path(__file__).parents[1] / "chat.html").read_text()
    page = page.replace("COLLECTOR", COLLECTOR).replace("APP_NAME", APP_NAME)
    app = FastAPI()
    app.add_api_route("/", lambda: page, response_class=HTMLResponse)
    return app


async def ask_model(
    question: Question, headers: Mapping[str, str] | None = None
) -> AsyncStream[ChatCompletionChunk]:
    return await _completions.create(
        model=MODEL,
        messages=[{"role": "user", "content": question.prompt}],
        stream=True,
        stream_options={"include_usage": True},
        extra_headers=headers,
    )


def has_output(chunk: ChatCompletionChunk) -> bool:
    """Whether the model has made something. Its opening chunk holds only a role."""
    deltas = (choice.delta.to_dict() for choice in chunk.choices)
    fields = ("content", "refusal", "tool_calls", "reasoning", "reasoning_content")
    return any(delta.get(field) for delta in deltas for field in fields)


def event(chunk: ChatCompletionChunk) -> str:
    return f"data: {chunk.to_json(indent=None)}\n\n"
