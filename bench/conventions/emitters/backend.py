"""The part of a Python backend that is the same under every convention."""

import os

import openai
from opentelemetry import trace
from opentelemetry.exporter.otlp.proto.http.trace_exporter import OTLPSpanExporter
from opentelemetry.sdk.resources import Resource
from opentelemetry.sdk.trace import TracerProvider
from opentelemetry.sdk.trace.export import BatchSpanProcessor


def provider() -> TracerProvider:
    # No detectors, so that nothing about the capturing machine reaches a fixture.
    resource = Resource({"service.name": "shop", "service.version": "1.4.0"})
    return TracerProvider(resource=resource)


def exporting_provider() -> TracerProvider:
    tracing = provider()
    # The flush after the turn is then the only export.
    tracing.add_span_processor(BatchSpanProcessor(OTLPSpanExporter(), schedule_delay_millis=60_000))
    return tracing


def serve_one_turn(tracing: TracerProvider) -> None:
    completions = openai.OpenAI().chat.completions
    with tracing.get_tracer("shop").start_as_current_span("POST /chat", kind=trace.SpanKind.SERVER):
        stream = completions.create(
            model="simulated-chat",
            messages=[{"role": "user", "content": os.environ["PROMPT"]}],
            stream=True,
            stream_options={"include_usage": True},
        )
        for _ in stream:
            pass
    tracing.force_flush()
