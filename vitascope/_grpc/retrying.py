"""Repeating a call to a service that cannot be reached. The call must be safe to repeat."""

import time
from collections.abc import Awaitable, Callable, Iterator
from typing import TypeVar

import anyio

from vitascope._core.backoff import GIVE_UP, policy, retry_delay, retry_on
from vitascope._core.errors import UnavailableError
from vitascope._grpc.rpc import status_as_errors

_T = TypeVar("_T")
_RETRIES = 6
# DNS may name a replaced pod for a minute, and a second update may follow the first at once.
REPLACEMENT_SECONDS = 180.0
# gRPC gives up on a connection after 20 s, so a try that lasts longer than this had one.
_CONNECTED_SECONDS = 30


def brief_pauses() -> Iterator[float]:
    """Pauses of 15 to 30 s in all, for a service that may not be there at all."""
    return map(retry_delay, range(_RETRIES))


def replacement_pauses() -> Iterator[float]:
    """Short pauses for as long as it may take to replace a service that is known to exist.

    The time starts again when a try has reached the service and is cut off, but only so often.
    """
    lost_at, retried, cuts = time.monotonic(), 0, 0
    while time.monotonic() - lost_at < REPLACEMENT_SECONDS and cuts < _RETRIES:
        paused_at = time.monotonic()
        yield retry_delay(min(retried, 2))
        retried += 1
        if time.monotonic() - paused_at > _CONNECTED_SECONDS:
            lost_at, cuts = time.monotonic(), cuts + 1


async def retry(service: str, call: Callable[[], Awaitable[_T]], pauses: Iterator[float]) -> _T:
    """Call again after each pause, and raise the last error when there are no more."""

    async def once() -> _T:
        with status_as_errors(service):
            return await call()

    return await retry_on(UnavailableError, once, lambda _: next(pauses, GIVE_UP), anyio.sleep)


def retry_blocking(service: str, call: Callable[[], _T], pauses: Iterator[float]) -> _T:
    """The same as `retry`, for callers that have no event loop."""
    from tenacity import Retrying

    once = status_as_errors(service)(call)
    return Retrying(**policy(UnavailableError, lambda _: next(pauses, GIVE_UP)))(once)
