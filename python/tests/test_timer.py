import subprocess
import sys

from tokenglass import TurnTimer


def timer_reading(*milliseconds: float) -> TurnTimer:
    return TurnTimer(clock=(ms / 1000 for ms in milliseconds).__next__)


def test_splits_the_wait_at_the_model_call():
    timer = timer_reading(5000, 5012, 5242)
    timer.mark_model_call()
    timer.mark_output()
    assert timer.server_timing() == "queue;dur=12.0, prefill;dur=230.0"
    assert timer.sse_comment() == ": server-timing queue;dur=12.0, prefill;dur=230.0\n\n"


def test_a_failed_attempt_counts_as_queue():
    timer = timer_reading(0, 10, 1010, 1210)
    timer.mark_model_call()
    timer.mark_model_call()
    timer.mark_output()
    assert timer.server_timing() == "queue;dur=1010.0, prefill;dur=200.0"


def test_nothing_after_the_first_output_changes_the_figures():
    timer = timer_reading(0, 10, 210, 900, 1500)
    timer.mark_model_call()
    assert timer.mark_output()
    timer.mark_model_call()
    assert not timer.mark_output()
    assert timer.server_timing() == "queue;dur=10.0, prefill;dur=200.0"


def test_says_nothing_before_the_first_output():
    timer = timer_reading(0, 10)
    timer.mark_model_call()
    assert (timer.server_timing(), timer.sse_comment()) == ("", "")


def test_the_wait_is_not_called_queue_where_no_model_call_was_marked():
    timer = timer_reading(0, 40)
    timer.mark_output()
    assert timer.server_timing() == ""


def test_needs_no_opentelemetry():
    script = "import sys, tokenglass; print('opentelemetry' in sys.modules)"
    assert subprocess.check_output([sys.executable, "-c", script], text=True) == "False\n"
