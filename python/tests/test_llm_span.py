import contextvars
import time

import pytest
from opentelemetry import baggage, context, trace

from tokenglass.otel import llm_span


def test_names_the_model_and_only_the_known_counts(tracer, exported):
    with tracer.start_as_current_span("server") as server, llm_span("m", provider="p") as call:
        call.set_usage(input_tokens=12, cached_tokens=0)
    [span] = exported("llm")
    assert span.parent == server.get_span_context()
    assert dict(span.attributes) == {
        "gen_ai.request.model": "m",
        "gen_ai.provider.name": "p",
        "gen_ai.usage.input_tokens": 12,
        "gen_ai.usage.cache_read.input_tokens": 0,
    }


def test_times_the_last_attempt_and_first_output_from_the_start(exported, monkeypatch):
    monkeypatch.setattr(time, "perf_counter", iter([7.0, 7.5, 8.0, 8.25]).__next__)
    with llm_span("m") as call:
        call.mark_retry()
        call.mark_retry()
        call.mark_output()
        call.mark_output()
        monkeypatch.undo()
    [span] = exported("llm")
    assert span.attributes["llm.retries"] == 2
    assert span.attributes["llm.queue_ms"] == 1000
    assert span.attributes["llm.first_token_ms"] == 1250


def test_an_error_is_recorded_without_its_message(exported):
    with pytest.raises(TimeoutError), llm_span("m"):
        raise TimeoutError("MARKED-PROMPT")
    [span] = exported("llm")
    assert span.status.status_code == trace.StatusCode.ERROR
    assert span.attributes["error.type"] == "TimeoutError"
    assert "MARKED-PROMPT" not in span.to_json()


def test_a_stream_closed_from_another_context_is_cancelled(exported, caplog):
    def reply():
        with llm_span("m"):
            yield "text"

    stream = reply()
    next(stream)
    assert trace.get_current_span() is trace.INVALID_SPAN
    contextvars.Context().run(stream.close)
    [span] = exported("llm")
    assert span.attributes["llm.outcome"] == "cancelled"
    assert span.status.status_code == trace.StatusCode.UNSET
    assert caplog.records == []


def test_headers_name_the_call_and_leave_baggage_out():
    token = context.attach(baggage.set_baggage("user", "ada"))
    with llm_span("m") as call:
        headers = call.headers()
    context.detach(token)
    ids = call.span.get_span_context()
    assert list(headers) == ["traceparent"]
    assert headers["traceparent"].startswith(f"00-{ids.trace_id:032x}-{ids.span_id:016x}-")
