"""Approving each model request before it is sent, in work that has a limit on cost."""

import json
from collections.abc import Awaitable, Callable, Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from copy import deepcopy
from typing import Literal, Protocol, TypeVar

from vitascope._core.usage import add_usage, known_cost
from vitascope._llm.errors import ModelError
from vitascope._llm.reply import FINISH_REASONS, Reply, read_completion
from vitascope.v1.trajectory_pb2 import Meter, MeteredReply, Usage

Send = Callable[[Usage], Awaitable[Reply]]
_Response = TypeVar("_Response")


class Gate(Protocol):
    async def pass_through(self, send: Send, ceiling: Usage, usage: Usage) -> Reply:
        """Send a request if the limit allows. `ceiling` is the most that it should cost."""
        ...


GATE: ContextVar[Gate | None] = ContextVar("gate", default=None)


@contextmanager
def gated(gate: Gate) -> Iterator[None]:
    token = GATE.set(gate)
    try:
        yield
    finally:
        GATE.reset(token)


class _Metered(Protocol):
    @property
    def meter(self) -> Meter: ...

    def HasField(self, name: Literal["meter"], /) -> bool: ...


def meter_of(request: _Metered) -> Meter | None:
    """A copy of a request's meter, so that the request can be let go."""
    return deepcopy(request.meter) if request.HasField("meter") else None


async def under_meter(
    meter: Meter | None, work: Awaitable[_Response], response: Callable[..., _Response]
) -> _Response:
    """Await `work` under a `Meter`. It must make its requests one after another."""
    if meter is None:
        return await work
    try:
        with gated(_MeterGate(meter)):
            return await work
    except _Unapproved:
        return response(meter=meter)


class _Unapproved(Exception):
    pass


class _MeterGate:
    def __init__(self, meter: Meter) -> None:
        self._meter = meter
        self._earlier = iter(list(meter.replies))

    async def pass_through(self, send: Send, ceiling: Usage, usage: Usage) -> Reply:
        outcome = next(self._earlier, None) or await self._send(send, ceiling)
        add_usage(usage, outcome.usage)
        if outcome.failure:
            raise ModelError(outcome.failure)
        return read_completion(json.loads(outcome.completion_json))

    async def _send(self, send: Send, ceiling: Usage) -> MeteredReply:
        meter = self._meter
        if known_cost(ceiling) != 0:
            if not meter.may_send:
                meter.ceiling.CopyFrom(ceiling)
                raise _Unapproved
            meter.may_send = False
        outcome = meter.replies.add()
        try:
            reply = await send(outcome.usage)
        except ModelError as error:
            outcome.failure = str(error)
        else:
            ending = FINISH_REASONS.get(reply.flaw, "stop")
            choice = {"message": reply.message, "finish_reason": ending}
            outcome.completion_json = json.dumps({"choices": [choice]})
        return outcome
