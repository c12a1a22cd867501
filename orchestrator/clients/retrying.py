"""Outlasting a service's restart. Every call that goes through here is safe to repeat."""

from collections.abc import Awaitable, Callable
from typing import TypeVar

import anyio

from vitascope._backoff import retry_delay
from vitascope._errors import UnavailableError
from vitascope._rpc import status_as_errors

_T = TypeVar("_T")
_RETRIES = 6
# A backstop for calls that wait on a model, whose own time-out and retries come first.
MODEL_DEADLINE_SECONDS = 4 * 3600


async def with_retries(service: str, call: Callable[[], Awaitable[_T]]) -> _T:
    retried = 0
    while True:
        try:
            with status_as_errors(service):
                return await call()
        except UnavailableError:
            if retried == _RETRIES:
                raise
        await anyio.sleep(retry_delay(retried))
        retried += 1
