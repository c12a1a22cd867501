"""The interface of a trainer. Each kind of student has one, in `KIND_trainer.py`."""

from collections.abc import Awaitable, Callable
from pathlib import Path
from typing import Protocol

from judge_service.distillation.training_set import TrainingExample
from judge_service.local_models.manifest import TrainedSignal
from judge_service.signals.llm.batches import Batch
from vitascope.v1.diagnosis_pb2 import Question, SignalResult
from vitascope.v1.trajectory_pb2 import Trajectory

Judge = Callable[[Batch, Trajectory], Awaitable[tuple[list[SignalResult], Question]]]


class Trainer(Protocol):
    """Trains one student. It drops the examples that it cannot use from its training set."""

    def base_confidence(self, examples: list[TrainingExample]) -> list[float]:
        """Return, for each example, the least chance that the base gives a right verdict."""
        ...

    def base_judge(self) -> Judge:
        """Return the untrained base as a judge. It is valid only until `train` is called."""
        ...

    def train(self, checkpoints: Path) -> None: ...

    def save(self, folder: Path) -> list[TrainedSignal]: ...
