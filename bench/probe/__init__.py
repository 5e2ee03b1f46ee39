"""Runs the probe beside AIPerf, against a server that logs its true write times."""
