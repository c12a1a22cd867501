"""Calls the user simulator."""

from collections.abc import Sequence
from functools import partial

import grpc

from orchestrator.budget.meter import metered
from orchestrator.clients.retrying import Peer
from orchestrator.clients.turn_outcomes import TurnOutcomes
from orchestrator.clients.user_script import unsaid_change
from orchestrator.episode.failures import Interruption
from vitascope._core.usage import add_usage
from vitascope.v1 import trajectory_pb2 as pb
from vitascope.v1.user_sim_pb2 import (
    CheckUserRequest,
    CheckUserResponse,
    NextTurnRequest,
    NextTurnResponse,
    UserConfig,
)
from vitascope.v1.user_sim_pb2_grpc import UserSimServiceStub


class UserClient:
    def __init__(self, channel: grpc.aio.Channel) -> None:
        self._stub = UserSimServiceStub(channel)
        self._peer = Peer("the user simulator")

    async def check(self, config: UserConfig, *, probe: bool) -> CheckUserResponse:
        request = CheckUserRequest(config=config, probe=probe)
        return await self._peer.unary(self._stub.CheckUser, request, is_check=True)

    async def next_turn(self, request: NextTurnRequest) -> NextTurnResponse:
        return await metered("user", request, partial(self._peer.unary, self._stub.NextTurn))


class SimulatedUser:
    """One trial's user. It hears only what was said aloud."""

    def __init__(
        self, client: UserClient, template: NextTurnRequest, setting: pb.Setting, usage: pb.Usage
    ) -> None:
        """`template` has what every turn's request starts with, such as the greeting."""
        self._client, self._template, self._usage = client, template, usage
        self._outcomes = TurnOutcomes(setting) if _follows_a_script(template) else None

    def has_more_to_ask(self, steps: Sequence[pb.Step]) -> bool:
        return bool(self._outcomes and unsaid_change(self._template.user, steps))

    async def speak(self, steps: Sequence[pb.Step]) -> NextTurnResponse:
        request = NextTurnRequest()
        request.CopyFrom(self._template)
        for step in steps:
            if step.text and step.kind != pb.STEP_KIND_TOOL and not step.undelivered:
                said = request.dialogue.add(speaker=step.kind, text=step.text)
                if self._outcomes and step.kind == pb.STEP_KIND_USER:
                    said.intent.CopyFrom(step.intent)
                    said.outcome.CopyFrom(self._outcomes.after(step, steps))
        turn = await self._client.next_turn(request)
        add_usage(self._usage, turn.usage)
        if turn.failure:
            raise Interruption(pb.BLAME_USER_SIM, turn.failure)
        return turn


def _follows_a_script(request: NextTurnRequest) -> bool:
    if request.user.logged_messages or request.config.kind == "dummy_user":
        return False
    return request.config.kind == "scripted" or bool(request.user.opening)
