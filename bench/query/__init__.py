"""Queries over millions of simulated turns, beside DuckDB."""
