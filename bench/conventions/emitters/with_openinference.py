"""One turn under OpenInference."""

import backend
from openinference.instrumentation.openai import OpenAIInstrumentor

tracing = backend.exporting_provider()
OpenAIInstrumentor().instrument(tracer_provider=tracing)
backend.serve_one_turn(tracing)
