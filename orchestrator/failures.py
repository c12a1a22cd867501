"""The two ways that a conversation breaks off: by the agent's doing, or by someone else's."""

from vitascope.v1.trajectory_pb2 import Blame


class AgentFailure(Exception):
    """The agent cannot go on. The trial fails."""


class Interruption(Exception):
    """Something other than the agent broke. The trial is invalid."""

    def __init__(self, blame: Blame.ValueType, message: str) -> None:
        super().__init__(message)
        self.blame = blame
