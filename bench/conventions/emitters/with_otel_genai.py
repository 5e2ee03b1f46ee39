"""One turn under OpenTelemetry's own instrumentation of the OpenAI client."""

import os

import backend
from opentelemetry.instrumentation.genai.openai import OpenAIInstrumentor

os.environ["OTEL_INSTRUMENTATION_GENAI_CAPTURE_MESSAGE_CONTENT"] = "span_only"
tracing = backend.exporting_provider()
OpenAIInstrumentor().instrument(tracer_provider=tracing)
backend.serve_one_turn(tracing)
