import gc
import time

import pytest
from opentelemetry import trace

from tokenglass.otel import _gc_pauses, trace_server_timing, watch_turn


def pause_for(seconds: float) -> None:
    class SlowToFree:
        def __del__(self):
            time.sleep(seconds)

    cycle = SlowToFree()
    cycle.itself = cycle
    del cycle
    gc.collect(0)


def test_only_the_first_turn_is_a_cold_start(tracer, exported):
    for _ in range(3):
        with tracer.start_as_current_span("server"), watch_turn():
            pass
    flags = [span.attributes["faas.coldstart"] for span in exported("server")]
    assert flags == [True, False, False]


def test_an_unsampled_turn_warms_the_process(tracer, exported):
    with watch_turn():
        pause_for(0.002)
    with tracer.start_as_current_span("server"), watch_turn():
        pass
    assert exported("server")[0].attributes["faas.coldstart"] is False
    assert exported("gc") == []


def test_a_pause_goes_under_each_turn_in_flight_and_no_other(tracer, exported):
    with tracer.start_as_current_span("earlier"), watch_turn():
        pass
    with (
        tracer.start_as_current_span("one") as one,
        watch_turn(),
        tracer.start_as_current_span("two") as two,
        watch_turn(),
    ):
        pause_for(0.05)
    with tracer.start_as_current_span("later"), watch_turn():
        pass

    pauses = exported("gc")
    assert [pause.parent for pause in pauses] == [two.get_span_context(), one.get_span_context()]
    for pause in pauses:
        assert pause.end_time - pause.start_time >= 50_000_000
        assert two.start_time <= pause.start_time < pause.end_time <= two.end_time


def test_the_collection_itself_reaches_no_exporter(tracer, exported):
    with tracer.start_as_current_span("server"), watch_turn():
        pause_for(0.002)
        assert exported("gc") == []
    assert len(exported("gc")) == 1


def test_a_failed_turn_keeps_its_pauses(tracer, exported):
    with pytest.raises(TimeoutError), tracer.start_as_current_span("server"), watch_turn():
        pause_for(0.002)
        raise TimeoutError
    assert len(exported("gc")) == 1


def test_brief_pauses_are_left_out(tracer, exported, monkeypatch):
    monkeypatch.setattr(_gc_pauses, "SHORTEST_PAUSE_NS", 60_000_000_000)
    with tracer.start_as_current_span("server"), watch_turn():
        pause_for(0.002)
    assert exported("gc") == []


def test_a_turn_holds_a_bounded_number_of_pauses(tracer, exported):
    with tracer.start_as_current_span("server"), watch_turn():
        for _ in range(110):
            pause_for(0.001)
    assert len(exported("gc")) == 100


def test_ids_are_padded_in_the_returned_trace():
    ids = trace.SpanContext(0xAB, 0xCD, is_remote=False, trace_flags=trace.TraceFlags(1))
    with trace.use_span(trace.NonRecordingSpan(ids)):
        timing = trace_server_timing()
    assert timing == 'traceparent;desc="00-000000000000000000000000000000ab-00000000000000cd-01"'


def test_no_trace_is_returned_without_a_span():
    assert trace_server_timing() == ""
