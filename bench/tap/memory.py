"""A proxy's peak memory while many streams are open at once."""

import asyncio
import re
from pathlib import Path

from . import request
from .servers import Server
from .upstream import HOLD_HEADER, LAST_HELD_TOKEN

TIMEOUT_S = 30


def peak_megabytes(server: Server, streams: int) -> float:
    return asyncio.run(asyncio.wait_for(_with_open_streams(server, streams), TIMEOUT_S))


async def _with_open_streams(server: Server, streams: int) -> float:
    writers = await asyncio.gather(*(_open_stream(server) for _ in range(streams)))
    megabytes = _peak_resident_bytes(server.pid) / 1e6
    for writer in writers:
        writer.close()
    return megabytes


async def _open_stream(server: Server) -> asyncio.StreamWriter:
    reader, writer = await asyncio.open_connection("127.0.0.1", server.port)
    writer.write(request.chat(f"{HOLD_HEADER}: 1"))
    await reader.readuntil(LAST_HELD_TOKEN.encode())
    return writer


def _peak_resident_bytes(pid: int) -> int:
    """Of a process and its children. The kernel's socket buffers are not in it."""
    peak = re.findall(r"VmHWM:\s+(\d+) kB", Path(f"/proc/{pid}/status").read_text())
    children = Path(f"/proc/{pid}/task/{pid}/children").read_text().split()
    return int(peak[0]) * 1024 + sum(_peak_resident_bytes(int(child)) for child in children)
