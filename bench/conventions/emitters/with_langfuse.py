"""One turn under Langfuse, which brings its own exporter."""

import os

import backend
import langfuse.openai  # The import is what wraps the OpenAI client.

tracing = backend.provider()
langfuse.Langfuse(
    base_url=os.environ["OTEL_EXPORTER_OTLP_ENDPOINT"],
    public_key="pk-lf-simulated",
    secret_key="sk-lf-simulated",
    flush_interval=60,
    tracer_provider=tracing,
)
backend.serve_one_turn(tracing)
