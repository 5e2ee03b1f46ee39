"""Measures what the tap adds to a stream, beside nginx and LiteLLM."""
