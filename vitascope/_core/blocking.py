"""Calls async functions from ordinary code, even inside a notebook's running event loop."""

import asyncio
import os
import threading
from collections.abc import Awaitable, Callable
from concurrent.futures import Future
from contextlib import ExitStack
from functools import cache
from typing import Any, TypeVar

import anyio
from anyio.from_thread import BlockingPortal

_Result = TypeVar("_Result")
_THREAD = "vitascope"
_starting = threading.Lock()


def portal() -> BlockingPortal:
    """The way into one background event loop, since gRPC does not work well with several."""
    with _starting:
        return _started_portal()


def run(function: Callable[..., Awaitable[_Result]], *arguments: object) -> _Result:
    """Wait for the function's result. Ctrl-C cancels it, and waits for it to clean up."""
    ended = threading.Event()

    async def call() -> _Result:
        try:
            return await function(*arguments)
        finally:
            ended.set()

    result = portal().start_task_soon(call)
    try:
        return result.result()
    except KeyboardInterrupt:
        result.cancel()
        ended.wait()
        raise


def close(stack: ExitStack) -> None:
    """Close what was entered through the portal. The garbage collector may call from its loop."""
    if threading.current_thread().name == _THREAD:
        threading.Thread(target=stack.close).start()
    else:
        stack.close()


@cache
def _started_portal() -> BlockingPortal:
    started: Future[BlockingPortal] = Future()

    async def serve() -> None:
        asyncio.get_running_loop().set_exception_handler(_unless_grpcs)
        async with BlockingPortal() as opened:
            started.set_result(opened)
            await opened.sleep_until_stopped()

    threading.Thread(target=anyio.run, args=[serve], name=_THREAD, daemon=True).start()
    return started.result()


def _unless_grpcs(loop: asyncio.AbstractEventLoop, context: dict[str, Any]) -> None:
    """Any thread that frees gRPC's last channel closes a socket under us, which does no harm."""
    is_pollers = "PollerCompletionQueue" in context["message"]
    if not (is_pollers and isinstance(context.get("exception"), OSError)):
        loop.default_exception_handler(context)


os.register_at_fork(after_in_child=_started_portal.cache_clear)
