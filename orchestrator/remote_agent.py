"""An agent in its own server, on one stream for the whole trial."""

import uuid
from collections.abc import AsyncIterator, Sequence
from contextlib import asynccontextmanager

import anyio
import grpc

from orchestrator.clients.retrying import with_retries
from orchestrator.clients.streams import send
from orchestrator.conversation import Move
from orchestrator.failures import AgentFailure, Interruption
from vitascope import _telemetry
from vitascope._errors import VitascopeError
from vitascope._text import shorten
from vitascope._usage import add_usage
from vitascope.v1 import agent_pb2 as pb
from vitascope.v1.agent_pb2_grpc import AgentServiceStub
from vitascope.v1.trajectory_pb2 import BLAME_TASK, STEP_KIND_USER, Setting, Step, Usage

_SILENCE_SECONDS = 600
_LONGEST_ERROR = 300
_Stream = grpc.aio.StreamStreamCall[pb.ConverseRequest, pb.ConverseResponse]


@asynccontextmanager
async def remote_agent(
    channel: grpc.aio.Channel, setting: Setting, history: Sequence[Step], seed: int, usage: Usage
) -> AsyncIterator["RemoteAgent"]:
    start = pb.ConversationStart(
        conversation_id=uuid.uuid4().hex,
        current_time=setting.current_time,
        language=setting.language,
        tools=setting.tools,
        seed=seed,
        history=history,
    )
    stream, ready = await with_retries("the agent", lambda: _open(channel, start))
    try:
        if history and not ready.accepts_history:
            raise Interruption(
                BLAME_TASK, "the task has a history, and the agent cannot start from one"
            )
        yield RemoteAgent(stream, ready.name or "agent", start.conversation_id, usage)
    finally:
        stream.cancel()


async def _open(
    channel: grpc.aio.Channel, start: pb.ConversationStart
) -> tuple[_Stream, pb.AgentReady]:
    stream, answer = AgentServiceStub(channel).Converse(), None
    with anyio.move_on_after(_SILENCE_SECONDS):
        await send(
            stream, pb.ConverseRequest(start=start, traceparent=_telemetry.current_traceparent())
        )
        answer = await stream.read()
    if not (isinstance(answer, pb.ConverseResponse) and answer.HasField("ready")):
        stream.cancel()
        raise VitascopeError("the agent did not answer `start` with `ready`")
    return stream, answer.ready


class RemoteAgent:
    """It has accepted the trial, so whatever goes wrong on its stream is its own failure."""

    def __init__(self, stream: _Stream, name: str, conversation_id: str, usage: Usage) -> None:
        self.name = name
        self.conversation_id = conversation_id
        self._stream = stream
        self._usage = usage
        self._read_ahead: pb.ConverseResponse | None = None

    async def act(self, news: Sequence[Step]) -> Move:
        if news:
            await send(self._stream, _request(news))
        event = await self._next_event()
        action = event.action
        add_usage(self._usage, action.usage)
        if action.calls:
            return Move(action, stop=False, ends_turn=False)
        if event.HasField("action"):  # Only what comes next says whether the turn goes on.
            event = await self._next_event()
        if event.HasField("action"):
            self._read_ahead = event
        return Move(action, event.end_turn.stop, ends_turn=event.HasField("end_turn"))

    async def _next_event(self) -> pb.ConverseResponse:
        event, self._read_ahead = self._read_ahead, None
        try:
            with anyio.fail_after(_SILENCE_SECONDS):
                read = event or await self._stream.read()
        except TimeoutError:
            raise AgentFailure(f"it was silent for {_SILENCE_SECONDS} s") from None
        except grpc.aio.AioRpcError as error:
            cause = shorten(error.details() or "", _LONGEST_ERROR)
            raise AgentFailure(f"its stream broke with {error.code().name}: {cause}") from None
        if not isinstance(read, pb.ConverseResponse):
            raise AgentFailure("its stream ended in the middle of a turn")
        if read.WhichOneof("event") not in ("action", "end_turn"):
            raise AgentFailure("it sent a message that is neither `action` nor `end_turn`")
        return read


def _request(news: Sequence[Step]) -> pb.ConverseRequest:
    request = pb.ConverseRequest(traceparent=_telemetry.current_traceparent())
    for step in news:
        if step.kind == STEP_KIND_USER:
            request.user.CopyFrom(pb.UserMessage(text=step.text, stop=step.stop))
        else:
            request.results.results.add(call_id=step.call.id, outcome=step.outcome, text=step.text)
    return request
