"""Spans in Tokenglass's plain convention. Needs the `otel` extra."""

from tokenglass.otel._asgi import TurnMiddleware
from tokenglass.otel._llm import LlmCall, llm_span
from tokenglass.otel._turn import trace_server_timing, watch_turn

__all__ = ["LlmCall", "TurnMiddleware", "llm_span", "trace_server_timing", "watch_turn"]
