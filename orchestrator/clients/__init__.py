"""The orchestrator's side of the other three services."""

from dataclasses import dataclass

from orchestrator.clients.judge import JudgeClient
from orchestrator.clients.user import UserClient
from orchestrator.clients.world import WorldClient

__all__ = ["Clients", "JudgeClient", "UserClient", "WorldClient"]


@dataclass(frozen=True)
class Clients:
    world: WorldClient
    user: UserClient
    judge: JudgeClient
