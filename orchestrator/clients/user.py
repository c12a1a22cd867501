"""The simulated user, over gRPC."""

from collections.abc import Sequence
from dataclasses import dataclass

import grpc

from orchestrator.budget.meter import METER
from orchestrator.clients.retrying import MODEL_DEADLINE_SECONDS, Peer
from orchestrator.clients.turn_outcomes import TurnOutcomes
from orchestrator.clients.user_script import unsaid_change
from orchestrator.episode.failures import Interruption
from vitascope._core.usage import add_usage
from vitascope._grpc.rpc import trace_metadata
from vitascope.v1 import user_sim_pb2 as pb
from vitascope.v1.trajectory_pb2 import (
    BLAME_USER_SIM,
    STEP_KIND_AGENT,
    STEP_KIND_TOOL,
    STEP_KIND_USER,
    Step,
    Usage,
)
from vitascope.v1.user_sim_pb2_grpc import UserSimServiceStub


class UserClient:
    def __init__(self, channel: grpc.aio.Channel) -> None:
        self._stub = UserSimServiceStub(channel)
        self._peer = Peer("the user simulator")

    async def check(self, config: pb.UserConfig, *, probe: bool) -> pb.CheckUserResponse:
        request = pb.CheckUserRequest(config=config, probe=probe)
        return await self._peer.check(
            lambda: self._stub.CheckUser(request, timeout=MODEL_DEADLINE_SECONDS)
        )

    async def next_turn(self, request: pb.NextTurnRequest) -> pb.NextTurnResponse:
        if meter := METER.get():
            return await meter.metered("user", request, self._next_turn)
        return await self._next_turn(request)

    async def _next_turn(self, request: pb.NextTurnRequest) -> pb.NextTurnResponse:
        return await self._peer.call(
            lambda: self._stub.NextTurn(
                request, timeout=MODEL_DEADLINE_SECONDS, metadata=trace_metadata()
            )
        )


@dataclass(frozen=True)
class SimulatedUser:
    """One trial's user. It hears only what was said aloud."""

    client: UserClient
    brief: pb.NextTurnRequest
    """The parts of a request that are the same for every turn."""
    greeting: str
    usage: Usage
    outcomes: TurnOutcomes | None
    """None for a user that follows no script."""

    def has_more_to_ask(self, steps: Sequence[Step]) -> bool:
        return bool(self.outcomes and unsaid_change(self.brief.user, steps))

    async def speak(self, steps: Sequence[Step]) -> pb.NextTurnResponse:
        request = pb.NextTurnRequest()
        request.CopyFrom(self.brief)
        if self.greeting:
            request.dialogue.add(speaker=STEP_KIND_AGENT, text=self.greeting)
        for step in steps:
            if step.text and step.kind != STEP_KIND_TOOL and not step.undelivered:
                said = request.dialogue.add(speaker=step.kind, text=step.text)
                if self.outcomes and step.kind == STEP_KIND_USER:
                    said.intent.CopyFrom(step.intent)
                    said.outcome.CopyFrom(self.outcomes.after(step, steps))
        turn = await self.client.next_turn(request)
        add_usage(self.usage, turn.usage)
        if turn.failure:
            raise Interruption(BLAME_USER_SIM, turn.failure)
        return turn
