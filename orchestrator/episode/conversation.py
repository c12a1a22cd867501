"""The turn loop. It knows an agent, a user and a world, and nothing of how they are reached."""

import time
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from typing import NamedTuple, Protocol, TypeAlias

from opentelemetry.trace import Span

from orchestrator.episode.failures import AgentFailure
from vitascope import _telemetry
from vitascope._core import enums
from vitascope._core.steps import append_step, batches
from vitascope.v1 import trajectory_pb2 as pb
from vitascope.v1.agent_pb2 import AgentAction
from vitascope.v1.user_sim_pb2 import NextTurnResponse
from vitascope.v1.world_pb2 import CallResult

Ending: TypeAlias = pb.Termination.ValueType
_GO_ON = pb.TERMINATION_UNSPECIFIED
_MOST_EMPTY_REPLIES = 3
_MOST_MEBIBYTES = 24


class Move(NamedTuple):
    action: AgentAction
    stop: bool
    ends_turn: bool
    flaw: pb.ReplyFlaw.ValueType = pb.REPLY_FLAW_UNSPECIFIED


class Agent(Protocol):
    name: str
    conversation_id: str
    hears_after_stop: bool
    """It can be spoken to again after it has said goodbye. A stream cannot."""

    async def act(self, news: Sequence[pb.Step]) -> Move:
        """Make the next move. `news` is the user's message or the results of the last calls."""
        ...


class User(Protocol):
    async def speak(self, steps: Sequence[pb.Step]) -> NextTurnResponse: ...

    def has_more_to_ask(self, steps: Sequence[pb.Step]) -> bool: ...


class World(Protocol):
    async def call(self, call: pb.ToolCall) -> CallResult: ...


@dataclass
class Conversation:
    agent: Agent
    user: User
    world: World
    steps: list[pb.Step]
    """Starts as the task's history and grows step by step, so a failure loses nothing."""
    max_steps: int
    max_errors: int
    _counted_steps: int = 0
    _errors: int = 0
    _empty_replies: int = 0
    _size: int = 0

    async def run(self) -> Ending:
        self._count_replayed()
        awaits_agent = self.steps and self.steps[-1].kind != pb.STEP_KIND_AGENT
        ending = await self._agent_turn([]) if awaits_agent else _GO_ON
        while not (ending or self._user_has_stopped()):
            said = await self._user_turn()
            ending = self._count_step()
            if said.text and not ending:
                ending = await self._agent_turn([said])
            if ending == pb.TERMINATION_AGENT_STOP and self._is_called_back():
                ending = _GO_ON
        if self._user_has_stopped() and ending in (_GO_ON, pb.TERMINATION_AGENT_STOP):
            return pb.TERMINATION_USER_STOP
        return ending

    def _is_called_back(self) -> bool:
        return self.agent.hears_after_stop and self.user.has_more_to_ask(self.steps)

    def _user_has_stopped(self) -> bool:
        return next((s.stop for s in reversed(self.steps) if s.kind == pb.STEP_KIND_USER), False)

    async def _user_turn(self) -> pb.Step:
        step = pb.Step(kind=pb.STEP_KIND_USER)
        with _telemetry.user_turn_span() as span, _timed(step, span):
            turn = await self.user.speak(self.steps)
            _telemetry.record_words(span, "user", [turn.text])
        step.text, step.stop, step.reasoning = turn.text, turn.stop, turn.reasoning
        step.usage.CopyFrom(turn.usage)
        step.rejected_drafts.extend(turn.rejected)
        if turn.HasField("intent"):
            step.intent.CopyFrom(turn.intent)
        return append_step(self.steps, step, new_batch=True)

    async def _agent_turn(self, news: list[pb.Step]) -> Ending:
        first = len(self.steps)
        with _telemetry.agent_turn_span(self.agent.name, self.agent.conversation_id) as span:
            while True:
                reply, move = await self._agent_reply(news, span)
                calls, news = move.action.calls, []
                ending = self._count_reply(reply, move)
                if calls and not ending:
                    news = await self._run_calls(reply, calls)
                    ending = self._count_step()
                else:
                    reply.unrun_calls.extend(calls)
                    append_step(self.steps, reply, new_batch=True)
                if ending or move.ends_turn:
                    said = [s.text for s in self.steps[first:] if s.kind == pb.STEP_KIND_AGENT]
                    _telemetry.record_words(span, "assistant", said)
                    return ending

    async def _agent_reply(self, news: list[pb.Step], span: Span) -> tuple[pb.Step, Move]:
        reply = pb.Step(kind=pb.STEP_KIND_AGENT)
        with _timed(reply, span):
            move = await self.agent.act(news)
        action = move.action
        self._count_size(action.ByteSize())
        reply.text, reply.reasoning, reply.stop = action.text.strip(), action.reasoning, move.stop
        reply.undelivered = bool(reply.text and action.calls)
        reply.provider_fields_json, reply.flaw = action.provider_fields_json, move.flaw
        reply.usage.CopyFrom(action.usage)
        return reply, move

    def _count_reply(self, reply: pb.Step, move: Move) -> Ending:
        """Count a reply as a step. An empty one is none, but too many in a row fail the trial."""
        if not (reply.text or reply.stop or move.action.calls):
            self._empty_replies += 1
            too_many = self._empty_replies == _MOST_EMPTY_REPLIES
            return pb.TERMINATION_INVALID_AGENT_MESSAGE if too_many else _GO_ON
        self._empty_replies = 0
        return self._count_step() or (pb.TERMINATION_AGENT_STOP if reply.stop else _GO_ON)

    async def _run_calls(self, reply: pb.Step, calls: Sequence[pb.ToolCall]) -> list[pb.Step]:
        results = [pb.Step(kind=pb.STEP_KIND_TOOL, call=call) for call in calls]
        if reply.text:
            append_step(self.steps, reply, new_batch=True)
        else:  # With no words there is no agent step, so the first call carries the rest.
            results[0].reasoning, results[0].flaw = reply.reasoning, reply.flaw
            results[0].provider_fields_json = reply.provider_fields_json
            results[0].reply_duration.CopyFrom(reply.duration)
            results[0].usage.CopyFrom(reply.usage)
        for step in results:
            with _telemetry.tool_span(step.call.tool, step.call.id) as span, _timed(step, span):
                result = await self.world.call(step.call)
                _telemetry.record_call(span, step.call.arguments_json, result.text)
                if result.outcome != pb.OUTCOME_OK:
                    _telemetry.record_error(span, enums.label(pb.Outcome, result.outcome))
            step.outcome, step.text = result.outcome, result.text
            step.scripted_error, step.not_in_log = result.scripted_error, result.not_in_log
            step.changes.extend(result.changes)
            append_step(self.steps, step, new_batch=step is results[0] and not reply.text)
            self._errors += _is_agents_error(step)
            self._count_size(step.ByteSize())
        return results

    def _count_size(self, size: int) -> None:
        """Fail a conversation that is too large to send to the judge, which would void it."""
        self._size += size
        if self._size > _MOST_MEBIBYTES * 2**20:
            raise AgentFailure(f"its messages and their results passed {_MOST_MEBIBYTES} MiB")

    def _count_replayed(self) -> None:
        """Count replayed steps against the limits, as they were in the original trial."""
        replayed = [step for step in self.steps if not step.given]
        self._counted_steps = sum(1 + bool(batch.calls) for batch in batches(replayed))
        self._errors = sum(map(_is_agents_error, replayed))

    def _count_step(self) -> Ending:
        """Count as VitaBench does. Either limit overrides a stop on the same step."""
        self._counted_steps += 1
        if self._errors >= self.max_errors:
            return pb.TERMINATION_TOO_MANY_ERRORS
        return pb.TERMINATION_MAX_STEPS if self._counted_steps >= self.max_steps else _GO_ON


def _is_agents_error(step: pb.Step) -> bool:
    return step.outcome == pb.OUTCOME_ERROR and not step.scripted_error


@contextmanager
def _timed(step: pb.Step, span: Span) -> Iterator[None]:
    step.span_id = _telemetry.span_id(span)
    step.start_time.FromNanoseconds(time.time_ns())
    started = time.monotonic_ns()
    yield
    step.duration.FromNanoseconds(time.monotonic_ns() - started)
