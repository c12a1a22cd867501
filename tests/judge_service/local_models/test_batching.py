import asyncio
import threading

import anyio
import pytest

from judge_service.local_models.batching import Batcher

pytestmark = pytest.mark.anyio


class Model:
    """Its first pass lasts until the event loop lets it end, so it cannot be on that loop."""

    def __init__(self):
        self.batches, self.started, self.may_end = [], threading.Event(), threading.Event()

    def __call__(self, requests):
        self.batches.append(list(requests))
        self.started.set()
        assert self.may_end.wait(60)
        return [1 / request for request in requests]

    async def kept_busy(self, *requests):
        batcher = Batcher(self, most=3)
        first = asyncio.ensure_future(batcher.submit(requests[0]))
        await anyio.to_thread.run_sync(self.started.wait)
        others = [asyncio.ensure_future(batcher.submit(request)) for request in requests[1:]]
        await anyio.wait_all_tasks_blocked()
        return [first, *others]


async def test_requests_that_wait_go_together_and_a_failure_is_its_batchs_alone():
    calls = await (model := Model()).kept_busy(1, 2, 4, 5, 0)
    model.may_end.set()
    *answers, failure = await asyncio.gather(*calls, return_exceptions=True)
    assert model.batches == [[1], [2, 4, 5], [0]]
    assert answers == [1, 0.5, 0.25, 0.2] and isinstance(failure, ZeroDivisionError)


async def test_cancelled_callers_cost_the_others_nothing():
    running, waiting, last = await (model := Model()).kept_busy(1, 2, 4)
    running.cancel()
    waiting.cancel()
    await anyio.wait_all_tasks_blocked()
    assert model.batches == [[1]]
    model.may_end.set()
    assert await last == 0.25
    assert model.batches == [[1], [4]]
