"""Reporting the progress of long work, such as many model requests or training."""

from collections.abc import Awaitable, Callable, Sequence
from typing import NamedTuple, TypeVar

import anyio

from vitascope._core.errors import first_leaf

_Item = TypeVar("_Item")
_Result = TypeVar("_Result")


class Progress(NamedTuple):
    stage: str
    done: int
    total: int
    detail: str = ""


OnProgress = Callable[[Progress], object]
"""It may be called from a background thread."""


def silent(_: Progress) -> None:
    """Ignore progress."""


async def map_concurrently(
    work: Callable[[_Item], Awaitable[_Result]],
    items: Sequence[_Item],
    concurrency: int,
    progress: OnProgress,
    stage: str,
) -> list[_Result]:
    """Return the result of `work` for each item, in order. The first error stops the rest."""
    results: dict[int, _Result] = {}
    left = iter(enumerate(items))

    async def worker() -> None:
        for index, item in left:
            results[index] = await work(item)
            progress(Progress(stage, len(results), len(items)))
            await anyio.lowlevel.checkpoint()

    try:
        async with anyio.create_task_group() as group:
            for _ in range(min(concurrency, len(items))):
                group.start_soon(worker)
    except ExceptionGroup as errors:
        raise first_leaf(errors) from None
    return [results[index] for index in range(len(items))]
