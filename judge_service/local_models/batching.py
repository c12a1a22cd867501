"""Gathering requests that arrive together into one pass of a model, off the event loop."""

import asyncio
from collections import deque
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Generic, TypeVar

import anyio

_In = TypeVar("_In")
_Out = TypeVar("_Out")


@dataclass(eq=False)
class _Waiting(Generic[_In, _Out]):
    request: _In
    outcome: list[_Out] | Exception | None = None


class Batcher(Generic[_In, _Out]):
    """Batches requests. Whoever finds the model free runs it for all, so none waits idly."""

    def __init__(self, run: Callable[[Sequence[_In]], Sequence[_Out]], most: int) -> None:
        self._run = run
        self._most = most
        self._queue: deque[_Waiting[_In, _Out]] = deque()
        self._model = anyio.Lock()

    async def submit(self, request: _In) -> _Out:
        self._queue.append(ours := _Waiting[_In, _Out](request))
        try:
            async with self._model:
                while ours.outcome is None:
                    await self._run_next()
        finally:
            if ours in self._queue:
                self._queue.remove(ours)
        if isinstance(ours.outcome, Exception):
            raise ours.outcome
        return ours.outcome[0]

    async def _run_next(self) -> None:
        batch = [self._queue.popleft() for _ in range(min(self._most, len(self._queue)))]

        def run() -> None:  # It stores the outcomes itself, in case its caller is cancelled.
            try:
                answers = self._run([waiting.request for waiting in batch])
                for waiting, answer in zip(batch, answers, strict=True):
                    waiting.outcome = [answer]
            except Exception as error:
                for waiting in batch:
                    waiting.outcome = error

        await _to_its_end(run)


async def _to_its_end(work: Callable[[], None]) -> None:
    """Run `work` in a thread to its end. gRPC cancels through asyncio, past anyio's shields."""
    running = asyncio.get_running_loop().run_in_executor(None, work)
    try:
        await asyncio.shield(running)
    except asyncio.CancelledError:
        with anyio.CancelScope(shield=True):
            await running
        raise
