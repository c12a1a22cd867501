"""Serve an agent to Vitascope. One async function holds one whole conversation:

async def assistant(chat: Conversation) -> None:
    async for text in chat.user_messages():
        found = await chat.call("search_restaurants", area=text)
        await chat.say(f"I found: {found.text}")

serve(assistant, "127.0.0.1:50060")
"""

import json
import logging
import signal
from collections.abc import AsyncIterator, Awaitable, Callable, Mapping, Sequence
from dataclasses import dataclass
from datetime import datetime
from typing import Any

import anyio
import grpc

from vitascope import _enums
from vitascope._rpc import ServicerContext
from vitascope._serving import Server
from vitascope._text import to_json
from vitascope.v1 import agent_pb2 as pb
from vitascope.v1 import agent_pb2_grpc
from vitascope.v1.trajectory_pb2 import Language, Outcome

__all__ = ["Conversation", "ToolResult", "serve"]

_GRACE_SECONDS = 30
_log = logging.getLogger(__name__)


@dataclass(frozen=True)
class ToolResult:
    outcome: str
    """`ok`, `refused` or `error`."""
    text: str

    @property
    def ok(self) -> bool:
        return self.outcome == "ok"

    @property
    def rows(self) -> list[dict[str, Any]]:
        """The JSON objects in the text, which has one to a line."""
        return [json.loads(line) for line in self.text.split("\n") if line.startswith("{")]


class _Over(BaseException):
    """Vitascope has ended the conversation. Like a cancellation, it passes `except Exception`."""


class Conversation:
    """All that an agent may know and do in one trial."""

    def __init__(self, start: pb.ConversationStart, context: ServicerContext) -> None:
        self.id = start.conversation_id
        self.now = datetime.fromisoformat(start.current_time)
        """The world's clock. Use it in place of the real time."""
        self.language = _enums.label(Language, start.language)
        self.seed = start.seed
        self.tools: list[dict[str, Any]] = [
            {
                "name": t.name,
                "description": t.description,
                "parameters": json.loads(t.parameters_json),
            }
            for t in start.tools
        ]
        self._context = context
        self._calls_made = 0
        # One exchange at a time, so that concurrent calls each get their own results.
        self._talking = anyio.Lock()

    async def user_messages(self) -> AsyncIterator[str]:
        """Each thing the user says. Asking for the next one ends the agent's turn."""
        while isinstance(request := await self._context.read(), pb.ConverseRequest):
            yield request.user.text
            await self._context.write(pb.ConverseResponse(end_turn=pb.EndTurn()))

    async def say(self, text: str, *, reasoning: str = "") -> None:
        async with self._talking:
            await self._context.write(
                pb.ConverseResponse(action=pb.AgentAction(text=text, reasoning=reasoning))
            )

    async def call(self, tool: str, /, **arguments: Any) -> ToolResult:
        (result,) = await self.call_all([(tool, arguments)])
        return result

    async def call_all(
        self, calls: Sequence[tuple[str, Mapping[str, Any] | str]], *, reasoning: str = ""
    ) -> list[ToolResult]:
        """Several calls as one batch. Arguments may also be JSON text, as a model wrote it."""
        if not calls:
            return []
        action = pb.AgentAction(reasoning=reasoning)
        for tool, arguments in calls:
            self._calls_made += 1
            text = arguments if isinstance(arguments, str) else to_json(dict(arguments))
            action.calls.add(id=f"call_{self._calls_made}", tool=tool, arguments_json=text)
        async with self._talking:
            await self._context.write(pb.ConverseResponse(action=action))
            answer = await self._context.read()
        if not isinstance(answer, pb.ConverseRequest):
            raise _Over
        return [
            ToolResult(_enums.label(Outcome, r.outcome), r.text) for r in answer.results.results
        ]


_AgentFunction = Callable[[Conversation], Awaitable[None]]


class _AgentService(agent_pb2_grpc.AgentServiceServicer):
    full_name: str = pb.DESCRIPTOR.services_by_name["AgentService"].full_name

    def __init__(self, function: _AgentFunction) -> None:
        self._function = function

    def add_to(self, server: grpc.aio.Server) -> None:
        agent_pb2_grpc.add_AgentServiceServicer_to_server(self, server)

    async def Converse(self, request_iterator: Any, context: ServicerContext) -> None:  # type: ignore[override]
        first = await context.read()
        await context.write(pb.ConverseResponse(ready=pb.AgentReady(name=self._function.__name__)))
        if not isinstance(first, pb.ConverseRequest):
            return
        try:
            await self._function(Conversation(first.start, context))
            await context.write(pb.ConverseResponse(end_turn=pb.EndTurn(stop=True)))
        except _Over:
            pass
        except Exception as error:
            if not context.done():
                _log.exception("the agent raised")
                await context.abort(
                    grpc.StatusCode.INTERNAL, f"{type(error).__name__}: {error}"[:500]
                )


def serve(function: _AgentFunction, listen: str = "127.0.0.1:50060") -> None:
    """Serve `function` until SIGTERM or Ctrl-C. If it returns, the agent has stopped."""

    async def until_stopped() -> None:
        server = Server(listen)
        with anyio.open_signal_receiver(signal.SIGINT, signal.SIGTERM) as signals:
            async with server.serving([_AgentService(function)], _GRACE_SECONDS):
                print(f"{function.__name__} is listening on grpc://{server.address}", flush=True)
                await anext(signals)

    anyio.run(until_stopped)
