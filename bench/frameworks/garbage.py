"""A tool's delay, with a real pause to collect garbage in it."""

import asyncio
import gc
import time


async def collect_slowly(*, within: float) -> None:
    started_at = time.monotonic()
    heap: list[list[int]] = [[] for _ in range(100_000)]
    gc.collect()
    del heap
    await asyncio.sleep(started_at + within - time.monotonic())
