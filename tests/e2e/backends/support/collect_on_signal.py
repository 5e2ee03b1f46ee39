"""Runs uvicorn so that a test can plant a garbage collection."""

import gc
import signal

import uvicorn

signal.signal(signal.SIGUSR2, lambda *_: gc.collect())
uvicorn.main()
