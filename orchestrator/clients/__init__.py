"""The orchestrator's side of the other three services."""

from dataclasses import dataclass

from grpc.aio import Channel

from orchestrator.clients.judge import JudgeClient
from orchestrator.clients.user import UserClient
from orchestrator.clients.world import WorldClient

__all__ = ["Clients", "WorldClient"]


@dataclass(frozen=True)
class Clients:
    world: WorldClient
    user: UserClient
    judge: JudgeClient

    @classmethod
    def over(cls, world: Channel, user: Channel, judge: Channel) -> "Clients":
        return cls(WorldClient(world), UserClient(user), JudgeClient(judge))
