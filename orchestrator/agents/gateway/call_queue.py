"""Queues the calls that come through the gateway, until their trial's own loop runs them."""

import hashlib
import json
import secrets
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, field
from typing import Any

import anyio
from anyio.streams.memory import MemoryObjectSendStream

from vitascope._core.errors import InputError, PreconditionError
from vitascope.v1.agent_pb2 import ToolResult
from vitascope.v1.trajectory_pb2 import Tool, ToolCall

Inbox = MemoryObjectSendStream[Any]


class TokenRefused(Exception):
    def __str__(self) -> str:
        return "the token is unknown, or its trial is over"


@dataclass
class GatewayCall:
    call: ToolCall
    result: ToolResult | None = None
    ended: anyio.Event = field(default_factory=anyio.Event)


class CallQueue:
    def __init__(self, tools: Sequence[Tool], inbox: Inbox) -> None:
        self.tools = tools
        self.is_agents_turn = True
        self._inbox = inbox
        self._calls: list[GatewayCall] = []
        self._by_key: dict[str, GatewayCall] = {}

    async def call(self, call: ToolCall, idempotency_key: str) -> ToolResult:
        waiting = self._by_key.get(idempotency_key) or self._submit(call, idempotency_key)
        if _identity(waiting.call) != _identity(call):
            raise InputError(f"the idempotency key {idempotency_key!r} was used for another call")
        await waiting.ended.wait()
        if waiting.result is None:
            raise TokenRefused
        return waiting.result

    def close(self) -> None:
        for waiting in self._calls:
            waiting.ended.set()

    def _submit(self, call: ToolCall, idempotency_key: str) -> GatewayCall:
        if not self.is_agents_turn:
            raise PreconditionError("the agent has ended its turn, and must wait for the user")
        call.id = call.id or f"gateway_{len(self._calls) + 1}"
        waiting = GatewayCall(call)
        try:
            self._inbox.send_nowait(waiting)
        except anyio.WouldBlock:
            raise PreconditionError("too many calls are waiting to be run") from None
        self._calls.append(waiting)
        if idempotency_key:
            self._by_key[idempotency_key] = waiting
        return waiting


class CallQueues:
    """The running trials' queues, by the hash of their token, so that timing reveals nothing."""

    def __init__(self) -> None:
        self._open: dict[bytes, CallQueue] = {}

    @contextmanager
    def opened(self, tools: Sequence[Tool], inbox: Inbox) -> Iterator[tuple[str, CallQueue]]:
        token = secrets.token_urlsafe(24)
        queue = self._open[_hashed(token)] = CallQueue(tools, inbox)
        try:
            yield token, queue
        finally:
            self._open.pop(_hashed(token)).close()

    def of(self, authorization: str) -> CallQueue:
        scheme, _, token = authorization.partition(" ")
        queue = self._open.get(_hashed(token.strip()))
        if queue is None or scheme.lower() != "bearer":
            raise TokenRefused
        return queue


def _hashed(token: str) -> bytes:
    return hashlib.sha256(token.encode(errors="replace")).digest()


def _identity(call: ToolCall) -> tuple[str, Any]:
    """Normalise a call, since a client that retries may write its arguments in another order."""
    try:
        return call.tool, json.dumps(json.loads(call.arguments_json or "{}"), sort_keys=True)
    except (ValueError, RecursionError):
        return call.tool, call.arguments_json
