"""Retries calls while a service restarts. Every call made through here is safe to repeat."""

from collections.abc import Awaitable, Callable, Iterator
from typing import TypeVar

from grpc.aio import UnaryUnaryMultiCallable

from vitascope._grpc.retrying import brief_pauses, replacement_pauses, retry
from vitascope._grpc.rpc import trace_metadata

_T = TypeVar("_T")
_Request = TypeVar("_Request")
# A backstop for calls that wait on a model, whose own time-out and retries come first.
_MODEL_DEADLINE_SECONDS = 4 * 3600


async def with_retries(service: str, call: Callable[[], Awaitable[_T]]) -> _T:
    return await retry(service, call, brief_pauses())


class Peer:
    """Waits for a service to be replaced, but not again for one that has failed to come back."""

    def __init__(self, name: str) -> None:
        self._name = name
        self._has_answered = False
        self._is_given_up = False

    async def check(self, call: Callable[[], Awaitable[_T]]) -> _T:
        """Make a call that comes before a run's work. It fails soon if the address is wrong."""
        return await self._retry(call, is_known=self._has_answered)

    async def call(self, call: Callable[[], Awaitable[_T]]) -> _T:
        """Make a call for a run, whose start has shown that the service exists."""
        return await self._retry(call, is_known=True)

    async def unary(
        self,
        method: UnaryUnaryMultiCallable[_Request, _T],
        request: _Request,
        *,
        is_check: bool = False,
    ) -> _T:
        """Make a unary call that may wait on a model."""
        return await self._retry(
            lambda: method(request, timeout=_MODEL_DEADLINE_SECONDS, metadata=trace_metadata()),
            is_known=self._has_answered or not is_check,
        )

    async def _retry(self, call: Callable[[], Awaitable[_T]], *, is_known: bool) -> _T:
        answer = await retry(self._name, call, self._pauses(is_known=is_known))
        self._has_answered, self._is_given_up = True, False
        return answer

    def _pauses(self, *, is_known: bool) -> Iterator[float]:
        if is_known and not self._is_given_up:
            yield from replacement_pauses()
            self._is_given_up = True
        else:
            yield from brief_pauses()
