"""Reports the model call, garbage collection and cold starts as OpenTelemetry spans."""

from collections.abc import AsyncIterator

from chat import (
    APP_NAME,
    COLLECTOR,
    DONE,
    MODEL,
    Question,
    app_with_page,
    ask_model,
    event,
    has_output,
)
from fastapi.responses import StreamingResponse
from opentelemetry import trace
from opentelemetry.exporter.otlp.proto.http.trace_exporter import OTLPSpanExporter
from opentelemetry.sdk.resources import Resource
from opentelemetry.sdk.trace import TracerProvider
from opentelemetry.sdk.trace.export import BatchSpanProcessor

from tokenglass.otel import TurnMiddleware, llm_span

# Once there is a provider, FastAPI makes the server spans itself.
provider = TracerProvider(resource=Resource.create({"service.name": APP_NAME}))
provider.add_span_processor(BatchSpanProcessor(OTLPSpanExporter(f"{COLLECTOR}/v1/traces")))
trace.set_tracer_provider(provider)

app = app_with_page()
app.add_middleware(TurnMiddleware)


@app.post("/chat")
async def chat(question: Question) -> StreamingResponse:
    async def reply() -> AsyncIterator[str]:
        with llm_span(MODEL) as call:
            async with await ask_model(question, call.headers()) as chunks:
                async for chunk in chunks:
                    if has_output(chunk):
                        call.mark_output()
                    if usage := chunk.usage:
                        details = usage.prompt_tokens_details
                        call.set_usage(
                            input_tokens=usage.prompt_tokens,
                            cached_tokens=details.cached_tokens if details else None,
                            output_tokens=usage.completion_tokens,
                        )
                    yield event(chunk)
        yield DONE

    return StreamingResponse(reply(), media_type="text/event-stream")
