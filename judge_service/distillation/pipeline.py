"""From a training set to a student in a folder, measured beside its base and its teachers."""

import shutil
from collections.abc import Awaitable, Callable, Sequence
from dataclasses import dataclass
from pathlib import Path

import anyio

from judge_service.calibration.measurement import Answer, Measurement
from judge_service.distillation import controls
from judge_service.distillation.settings import Settings
from judge_service.distillation.trainer import Trainer, base_answers
from judge_service.distillation.training_set import TrainingSet
from judge_service.labels.gold import write_gold_labels
from judge_service.labels.marks import failing_places
from judge_service.local_models.manifest import Kind, Manifest
from judge_service.progress import Progress
from judge_service.signals.llm.places import places_in
from vitascope._core.errors import InputError
from vitascope._core.text import fingerprint
from vitascope.v1 import diagnosis_pb2 as pb
from vitascope.v1.reference_pb2 import Reference
from vitascope.v1.trajectory_pb2 import Usage

_WORK_FOLDER = "training"
_REFERENCES = "distilled-from.jsonl"
Examine = Callable[[Path, Sequence[pb.Signal], Sequence[Reference]], Awaitable[list[Answer]]]
"""Puts references to the student in a folder, through the judge service."""
Rows = dict[str, Measurement]


@dataclass(frozen=True)
class Distiller:
    kind: Kind
    settings: Settings
    too_easy: float
    """A teacher's lesson is dropped if the base is at least this sure of its right answer."""
    with_controls: bool
    examine: Examine
    progress: Progress

    def distil(self, data: TrainingSet, folder: Path) -> dict[str, Rows]:
        """By signal: the measurements of `base`, `student`, `teachers` and any controls."""
        trainer = self._trainer(data)
        self._drop_easy(data, trainer)
        require_both_answers(data)
        everything = [*(example.gold for example in data.examples), *data.tuning]
        write_gold_labels(folder / _WORK_FOLDER / _REFERENCES, [*everything, *data.held_out])
        answers: dict[str, list[Answer]] = {}
        if data.held_out:
            answers["base"] = anyio.run(base_answers, trainer.base_judge(), data, self.progress)
        self._teach(data, trainer, folder, folder / _WORK_FOLDER)
        del trainer
        signals = list(data.signals.values())
        answers["student"] = anyio.run(self.examine, folder, signals, data.held_out)
        answers["teachers"] = [
            _teachers_answer(data, item) for item in data.held_out if item.id in data.by_teachers
        ]
        if self.with_controls and data.held_out:
            swapped = controls.with_swapped_results(data.held_out)
            answers["swapped"] = anyio.run(self.examine, folder, signals, swapped)
            answers["blind"] = self._blind_answers(data, folder / _WORK_FOLDER)
        return {signal.id: _rows(signal, answers) for signal in signals}

    def _trainer(self, data: TrainingSet) -> Trainer:
        if self.kind == "encoder":
            from judge_service.distillation.encoder_trainer import EncoderTrainer

            return EncoderTrainer(data, self.settings, self.progress)
        from judge_service.distillation.generative_trainer import GenerativeTrainer

        return GenerativeTrainer(data, self.settings, self.progress)

    def _drop_easy(self, data: TrainingSet, trainer: Trainer) -> None:
        """References that were given are few and dear, so they all stay."""
        by_teachers = [example for example in data.examples if example.vote and self.too_easy < 1]
        confidence = iter(trainer.base_confidence(by_teachers))
        stays = (
            not (x.vote and by_teachers) or next(confidence) < self.too_easy for x in data.examples
        )
        data.keep(stays, "base_already_right")

    def _teach(self, data: TrainingSet, trainer: Trainer, folder: Path, work: Path) -> None:
        with self.progress.deferring_stops():
            trainer.train(work / f"checkpoints-{self._recipe_of(data)}")
        seen = {gold.group for gold in data.tuning}
        seen.update(example.gold.group for example in data.examples)
        learnt = trainer.save(folder)
        base = self.settings.base
        Manifest(kind=self.kind, base=base, signals=learnt, seen_groups=sorted(seen)).write(folder)

    def _blind_answers(self, data: TrainingSet, work: Path) -> list[Answer]:
        blind = controls.blinded(data)
        self._teach(blind, self._trainer(blind), work / "blind", work)
        return anyio.run(self.examine, work / "blind", list(blind.signals.values()), data.held_out)

    def _recipe_of(self, data: TrainingSet) -> str:
        """A checkpoint is gone on from only by the very training that made it."""
        examples = (f"{x.gold.SerializeToString().hex()} {x.vote}" for x in data.examples)
        definitions = (signal.definition_json for signal in data.signals.values())
        return fingerprint(self.kind, repr(self.settings), *definitions, *examples)


def is_begun(folder: Path) -> bool:
    """Only then is what it holds ours to replace."""
    return (folder / _WORK_FOLDER / _REFERENCES).is_file()


def remove_checkpoints(folder: Path) -> None:
    work = folder / _WORK_FOLDER
    for leftover in (*work.glob("checkpoints-*"), work / "blind"):
        shutil.rmtree(leftover, ignore_errors=True)


def require_both_answers(data: TrainingSet) -> None:
    for name in data.signals:
        fails = [x.gold.fails for x in data.examples if x.gold.signal == name]
        if all(fails) or not any(fails):
            dropped = ", ".join(f"{count} as {why}" for why, count in (+data.dropped).items())
            raise InputError(
                f"{name} has {sum(fails)} failing and {len(fails) - sum(fails)} passing items in "
                f"the training split, and a student needs both (dropped: {dropped or 'none'}). "
                "Add logs, or references from `vitascope labels`"
            )


def _teachers_answer(data: TrainingSet, gold: Reference) -> Answer:
    voted = data.by_teachers[gold.id]
    result = pb.SignalResult(standing=pb.SIGNAL_STANDING_INVALID, detail="there was no majority")
    if voted.HasField("fails"):
        standing = pb.SIGNAL_STANDING_FAILED if voted.fails else pb.SIGNAL_STANDING_PASSED
        result = pb.SignalResult(standing=standing)
        definition = data.definition_of(gold)
        places = places_in(gold.trajectory, definition)
        for place, fails in zip(places, failing_places(voted, definition, places), strict=True):
            if fails:
                result.findings.add(step=place.step, quote=place.quote)
    return Answer(gold, result, Usage())


def _rows(signal: pb.Signal, answers: dict[str, list[Answer]]) -> Rows:
    ours = {
        row: [answer for answer in found if answer.gold.signal == signal.id]
        for row, found in answers.items()
    }
    return {row: Measurement(signal, found) for row, found in ours.items() if found}
