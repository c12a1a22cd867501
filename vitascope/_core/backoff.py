"""Retrying a failed request with tenacity, and how long to wait before each retry."""

import math
import random
from collections.abc import Awaitable, Callable
from typing import Any, TypeVar

FIRST_DELAY_SECONDS = 0.5
LONGEST_DELAY_SECONDS = 30.0
LONGEST_RETRY_AFTER_SECONDS = 120.0
GIVE_UP = math.inf
"""The pause that ends the retries."""
_Result = TypeVar("_Result")
_Error = TypeVar("_Error", bound=Exception)


def retry_delay(retries_so_far: int, retry_after: float | None = None) -> float:
    """Exponential back-off with jitter, and never sooner than the server asked."""
    ceiling = min(FIRST_DELAY_SECONDS * 2 ** min(retries_so_far, 16), LONGEST_DELAY_SECONDS)
    if retry_after is None:
        return random.uniform(ceiling / 2, ceiling)
    return min(retry_after, LONGEST_RETRY_AFTER_SECONDS) + random.uniform(0, ceiling / 2)


def policy(kind: type[_Error], pause_after: Callable[[_Error], float]) -> dict[str, Any]:
    """Tenacity's arguments for retrying errors of a kind, until the pause is `GIVE_UP`."""
    return {
        "retry": lambda state: isinstance(state.outcome.exception(), kind),
        "wait": lambda state: pause_after(state.outcome.exception()),
        "stop": lambda state: state.upcoming_sleep == GIVE_UP,
        "reraise": True,
    }


async def retry_on(
    kind: type[_Error],
    call: Callable[[], Awaitable[_Result]],
    pause_after: Callable[[_Error], float],
    sleep: Callable[[float], Awaitable[None]],
) -> _Result:
    """Make a call under `policy`. Tenacity costs 50 µs a call, so it starts at the first error."""
    try:
        return await call()
    except kind as error:
        first = [error]
    from tenacity import AsyncRetrying

    async def attempt() -> _Result:
        if first:
            raise first.pop()
        return await call()

    return await AsyncRetrying(sleep=sleep, **policy(kind, pause_after))(attempt)
