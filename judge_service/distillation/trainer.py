"""What both kinds of student do, from the base model to a saved one."""

from collections.abc import Awaitable, Callable
from pathlib import Path
from typing import Protocol

from judge_service.calibration.measurement import Answer
from judge_service.distillation.training_set import TrainingExample, TrainingSet
from judge_service.labels.teachers import batch_for
from judge_service.local_models.manifest import Learnt
from judge_service.progress import Progress, map_concurrently
from judge_service.signals.llm.batches import Batch
from vitascope.v1.diagnosis_pb2 import Question, SignalResult
from vitascope.v1.reference_pb2 import Reference
from vitascope.v1.trajectory_pb2 import Trajectory, Usage

Judge = Callable[[Batch, Trajectory], Awaitable[tuple[list[SignalResult], Question]]]
_AT_ONCE = 16


class Trainer(Protocol):
    """It is made from a training set, from which it drops the lessons that it cannot learn."""

    def base_confidence(self, examples: list[TrainingExample]) -> list[float]:
        """For each, the least chance that the base gives to any of its right verdicts."""
        ...

    def base_judge(self) -> Judge:
        """It is good only until `train` is called."""
        ...

    def train(self, checkpoints: Path) -> None: ...

    def save(self, folder: Path) -> list[Learnt]: ...


async def base_answers(judge: Judge, data: TrainingSet, progress: Progress) -> list[Answer]:
    """On the held-out references."""

    async def answer(gold: Reference) -> Answer:
        if batch := batch_for(data.signals[gold.signal], gold):
            (result,), question = await judge(batch, gold.trajectory)
            return Answer(gold, result, question.usage)
        return Answer(gold, SignalResult(), Usage())

    return await map_concurrently(
        data.held_out, answer, at_once=_AT_ONCE, progress=progress, stage="Measuring the base"
    )
