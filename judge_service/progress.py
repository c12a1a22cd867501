"""Long work that a person waits for: many requests, or training."""

from collections.abc import Awaitable, Callable, Sequence
from contextlib import AbstractContextManager
from typing import Protocol, TypeVar

import anyio

_Item = TypeVar("_Item")
_Result = TypeVar("_Result")


class Progress(Protocol):
    def advance(self, stage: str, done: int, total: int, detail: str = "") -> None: ...

    def deferring_stops(self) -> AbstractContextManager[None]:
        """Within it, Ctrl-C only sets `is_stopping`, so that work can be saved first."""
        ...

    def is_stopping(self) -> bool: ...


async def map_concurrently(
    items: Sequence[_Item],
    work: Callable[[_Item], Awaitable[_Result]],
    *,
    at_once: int,
    progress: Progress,
    stage: str,
) -> list[_Result]:
    results: dict[int, _Result] = {}
    left = iter(enumerate(items))

    async def work_through() -> None:
        for place, item in left:
            results[place] = await work(item)
            progress.advance(stage, len(results), len(items))
            await anyio.lowlevel.checkpoint()

    async with anyio.create_task_group() as group:
        for _ in range(min(at_once, len(items))):
            group.start_soon(work_through)
    return [results[place] for place in range(len(items))]
