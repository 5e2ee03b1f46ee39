"""Gradio's stock chat interface, on the model that OPENAI_BASE_URL names."""

import os
from collections.abc import AsyncIterator

import gradio
from simulated import stream_reply


async def answer(message: str, _history: object) -> AsyncIterator[str]:
    text = ""
    async for token in stream_reply(message):
        text += token
        yield text


gradio.ChatInterface(answer).launch(head=os.environ.get("PAGE_HEAD"))
