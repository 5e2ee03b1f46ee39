"""Reports queue and prefill to the page in an SSE comment."""

from collections.abc import AsyncIterator

from chat import DONE, Question, app_with_page, ask_model, event, has_output
from fastapi.responses import StreamingResponse

from tokenglass import TurnTimer

app = app_with_page()


@app.post("/chat")
async def chat(question: Question) -> StreamingResponse:
    timer = TurnTimer()

    async def reply() -> AsyncIterator[str]:
        # Retrieval or any other work before this line counts as queue.
        timer.mark_model_call()
        async with await ask_model(question) as chunks:
            async for chunk in chunks:
                if has_output(chunk) and timer.mark_output():
                    yield timer.sse_comment()
                yield event(chunk)
        yield DONE

    return StreamingResponse(reply(), media_type="text/event-stream")
