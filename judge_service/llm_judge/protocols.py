"""What diagnosis needs of a judge, whether that is a chat model or a local classifier."""

from typing import Protocol, TypeVar

from vitascope.v1.diagnosis_pb2 import Question, Signal, SignalResult
from vitascope.v1.trajectory_pb2 import ModelChoice, Trajectory, Usage

_Batch = TypeVar("_Batch", contravariant=True)


class Judge(Protocol[_Batch]):
    def accept(self, signal: Signal) -> None:
        """Set the interface that the signal gets, or raise if this judge cannot judge it."""

    def fingerprint_of(self, signal: Signal) -> str:
        """Hash everything that decides this judge's answers on the signal."""

    def estimate(self, batch: _Batch) -> Usage:
        """Estimate what judging the batch would use."""

    async def judge(
        self, batch: _Batch, trajectory: Trajectory
    ) -> tuple[list[SignalResult], Question]:
        """Return a result for each signal of the batch, and the request behind them."""


class JudgePool(Protocol[_Batch]):
    async def get(self, choice: ModelChoice) -> Judge[_Batch]: ...

    def is_student(self, choice: ModelChoice) -> bool: ...
