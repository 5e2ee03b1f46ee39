import gc
import itertools
from collections.abc import Iterator

import pytest
from opentelemetry import trace
from opentelemetry.sdk.trace import TracerProvider
from opentelemetry.sdk.trace.export import SimpleSpanProcessor
from opentelemetry.sdk.trace.export.in_memory_span_exporter import InMemorySpanExporter

from tokenglass.otel import _turn

_exporter = InMemorySpanExporter()
_provider = TracerProvider()
_provider.add_span_processor(SimpleSpanProcessor(_exporter))
trace.set_tracer_provider(_provider)


@pytest.fixture(autouse=True)
def fresh_process(monkeypatch: pytest.MonkeyPatch) -> Iterator[None]:
    """No spans, no turn served yet, and no collection but those that a test asks for."""
    _exporter.clear()
    monkeypatch.setattr(_turn, "_turns_served", itertools.count())
    gc.disable()
    yield
    gc.enable()


@pytest.fixture
def tracer() -> trace.Tracer:
    return trace.get_tracer("test")


@pytest.fixture
def exported():
    return lambda name: [span for span in _exporter.get_finished_spans() if span.name == name]
