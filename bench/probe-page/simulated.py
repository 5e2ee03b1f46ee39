"""The demo's simulated model, through OpenAI's client."""

from collections.abc import AsyncIterator

from openai import AsyncOpenAI

client = AsyncOpenAI(api_key="unused")


async def stream_reply(prompt: str) -> AsyncIterator[str]:
    chunks = await client.chat.completions.create(
        model="simulated-chat", messages=[{"role": "user", "content": prompt}], stream=True
    )
    async for chunk in chunks:
        if chunk.choices and (token := chunk.choices[0].delta.content):
            yield token
