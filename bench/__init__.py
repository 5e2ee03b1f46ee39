"""Benchmarks, each started by the `run` in its folder."""
