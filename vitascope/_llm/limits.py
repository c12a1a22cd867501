"""Keeping one process's requests within what an endpoint allows."""

from collections.abc import AsyncIterator
from contextlib import asynccontextmanager, nullcontext

import anyio

from vitascope.v1.trajectory_pb2 import Usage


class RequestLimit:
    def __init__(self, at_once: int | None, per_minute: float | None) -> None:
        self._slots = anyio.Semaphore(at_once) if at_once else nullcontext()
        self._spacing = 60 / per_minute if per_minute else 0
        self._next_start = 0.0
        self._starting = anyio.Lock()

    @asynccontextmanager
    async def admitted(self, usage: Usage) -> AsyncIterator[None]:
        """Wait for a slot. The wait goes into `usage`, so that it is not counted as latency."""
        asked = anyio.current_time()
        async with self._slots:
            async with self._starting:
                await anyio.sleep_until(self._next_start)
                self._next_start = anyio.current_time() + self._spacing
            usage.retry_wait_seconds += anyio.current_time() - asked
            yield
