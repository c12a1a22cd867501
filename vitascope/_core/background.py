"""Long work, kept off the event loop so that the services go on answering."""

import asyncio
import threading
from collections.abc import Callable
from concurrent.futures import Future
from contextvars import copy_context
from functools import partial
from typing import ParamSpec, TypeVar

_Arguments = ParamSpec("_Arguments")
_Result = TypeVar("_Result")


async def in_background(
    work: Callable[_Arguments, _Result], *arguments: _Arguments.args, **named: _Arguments.kwargs
) -> _Result:
    """Run work that stores nothing in a thread, and abandon it if the caller is cancelled.

    After Ctrl-C, the process would wait for one of anyio's or asyncio's own threads.
    """
    return await asyncio.wrap_future(start_thread(partial(work, *arguments, **named))[0])


def start_thread(work: Callable[[], _Result]) -> tuple[Future[_Result], threading.Thread]:
    """Run `work` in a daemon thread of its own, with the caller's context variables."""
    result: Future[_Result] = Future()
    result.set_running_or_notify_cancel()

    def run() -> None:
        try:
            result.set_result(work())
        except BaseException as error:
            result.set_exception(error)

    thread = threading.Thread(target=copy_context().run, args=[run], daemon=True)
    thread.start()
    return result, thread
