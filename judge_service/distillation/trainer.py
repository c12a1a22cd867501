"""What both kinds of student do, from the base model to a saved one."""

from collections.abc import Awaitable, Callable
from pathlib import Path
from typing import Protocol

from judge_service.calibration.measuring import Answer
from judge_service.distillation.training_set import Lesson, TrainingSet
from judge_service.labels.teachers import batch_for
from judge_service.local_models.manifest import Learnt
from judge_service.progress import Progress, each_of
from judge_service.signals.llm.batches import Batch
from vitascope.v1.diagnosis_pb2 import Question, SignalResult
from vitascope.v1.reference_pb2 import Reference
from vitascope.v1.trajectory_pb2 import Trajectory, Usage

Judge = Callable[[Batch, Trajectory], Awaitable[tuple[list[SignalResult], Question]]]
_AT_ONCE = 16


class Course(Protocol):
    """It is made from a training set, from which it drops the lessons that it cannot learn."""

    def base_sureness(self, lessons: list[Lesson]) -> list[float]:
        """For each, the least chance that the base gives to any of its right verdicts."""
        ...

    def base_judge(self) -> Judge:
        """It is good only until `train` is called."""
        ...

    def train(self, checkpoints: Path) -> None: ...

    def save(self, folder: Path) -> list[Learnt]: ...


async def base_answers(judge: Judge, built: TrainingSet, progress: Progress) -> list[Answer]:
    """On the held-out references."""

    async def answer(reference: Reference) -> Answer:
        if batch := batch_for(built.signals[reference.signal], reference):
            (result,), question = await judge(batch, reference.trajectory)
            return Answer(reference, result, question.usage)
        return Answer(reference, SignalResult(), Usage())

    return await each_of(
        built.held_out, answer, at_once=_AT_ONCE, progress=progress, stage="Measuring the base"
    )
