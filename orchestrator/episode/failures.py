"""The ways that a conversation breaks off: by the agent's doing, or by someone else's."""

from vitascope.v1.trajectory_pb2 import BLAME_INFRA, Blame

AGENT_OUTAGE = "the agent reported an outage"


class AgentFailure(Exception):
    """The agent cannot go on. The trial fails."""


class LostAgent(AgentFailure):
    """Its server went away during the conversation."""


class Interruption(Exception):
    """Something other than the agent broke. The trial is invalid."""

    def __init__(self, blame: Blame.ValueType, message: str) -> None:
        super().__init__(message)
        self.blame = blame


class OutOfBudget(Interruption):
    """The limit on cost allows no more requests."""

    def __init__(self) -> None:
        super().__init__(BLAME_INFRA, "--max-cost stopped the run before this trial ended")


class AgentOutage(Interruption):
    """The agent says that its provider is down. The trial is tried again before it is invalid."""

    def __init__(self, reason: str, retry_after: float | None) -> None:
        super().__init__(BLAME_INFRA, f"{AGENT_OUTAGE}: {reason}" if reason else AGENT_OUTAGE)
        self.retry_after = retry_after
