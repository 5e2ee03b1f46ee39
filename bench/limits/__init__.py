"""Tries each stated limit from both sides, under a cap on memory and time."""
