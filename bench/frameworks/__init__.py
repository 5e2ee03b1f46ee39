"""Captures the spans of real voice frameworks, on stand-in services."""
