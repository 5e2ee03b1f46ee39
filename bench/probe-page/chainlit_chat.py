"""Chainlit's stock chat, on the model that OPENAI_BASE_URL names."""

import chainlit
from simulated import stream_reply


async def answer(message: chainlit.Message) -> None:
    reply = chainlit.Message(content="")
    async for token in stream_reply(message.content):
        await reply.stream_token(token)
    await reply.send()


chainlit.on_message(answer)
