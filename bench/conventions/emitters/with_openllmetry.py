"""One turn under OpenLLMetry."""

import backend
from opentelemetry.instrumentation.openai import OpenAIInstrumentor

tracing = backend.exporting_provider()
OpenAIInstrumentor().instrument(tracer_provider=tracing)
backend.serve_one_turn(tracing)
