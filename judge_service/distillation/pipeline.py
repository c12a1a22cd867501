"""From a training set to a student in a folder, measured beside its base and its teachers."""

import shutil
from collections.abc import Awaitable, Callable, Sequence
from dataclasses import dataclass
from pathlib import Path

import anyio

from judge_service.calibration.measuring import Answer, Measurement
from judge_service.distillation import controls
from judge_service.distillation.settings import Settings
from judge_service.distillation.trainer import Course, base_answers
from judge_service.distillation.training_set import TrainingSet
from judge_service.labels.marks import failing_places
from judge_service.labels.references import write_references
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

    def distil(self, built: TrainingSet, folder: Path) -> dict[str, Rows]:
        """By signal: the measurements of `base`, `student`, `teachers` and any controls."""
        course = self._course(built)
        self._drop_easy(built, course)
        require_both_answers(built)
        everything = [*(lesson.reference for lesson in built.lessons), *built.tuning]
        write_references(folder / _WORK_FOLDER / _REFERENCES, [*everything, *built.held_out])
        answers: dict[str, list[Answer]] = {}
        if built.held_out:
            answers["base"] = anyio.run(base_answers, course.base_judge(), built, self.progress)
        self._teach(built, course, folder, folder / _WORK_FOLDER)
        del course
        signals = list(built.signals.values())
        answers["student"] = anyio.run(self.examine, folder, signals, built.held_out)
        answers["teachers"] = [
            _teachers_answer(built, item) for item in built.held_out if item.id in built.by_teachers
        ]
        if self.with_controls and built.held_out:
            swapped = controls.with_swapped_results(built.held_out)
            answers["swapped"] = anyio.run(self.examine, folder, signals, swapped)
            answers["blind"] = self._blind_answers(built, folder / _WORK_FOLDER)
        return {signal.id: _rows(signal, answers) for signal in signals}

    def _course(self, built: TrainingSet) -> Course:
        if self.kind == "encoder":
            from judge_service.distillation.encoder_trainer import EncoderCourse

            return EncoderCourse(built, self.settings, self.progress)
        from judge_service.distillation.generative_trainer import GenerativeCourse

        return GenerativeCourse(built, self.settings, self.progress)

    def _drop_easy(self, built: TrainingSet, course: Course) -> None:
        """References that were given are few and dear, so they all stay."""
        taught = [lesson for lesson in built.lessons if lesson.vote and self.too_easy < 1]
        sureness = iter(course.base_sureness(taught))
        stays = (not (x.vote and taught) or next(sureness) < self.too_easy for x in built.lessons)
        built.keep(stays, "base_already_right")

    def _teach(self, built: TrainingSet, course: Course, folder: Path, work: Path) -> None:
        with self.progress.deferring_stops():
            course.train(work / f"checkpoints-{self._recipe_of(built)}")
        seen = {reference.group for reference in built.tuning}
        seen.update(lesson.reference.group for lesson in built.lessons)
        learnt = course.save(folder)
        base = self.settings.base
        Manifest(kind=self.kind, base=base, signals=learnt, seen_groups=sorted(seen)).write(folder)

    def _blind_answers(self, built: TrainingSet, work: Path) -> list[Answer]:
        blind = controls.blinded(built)
        self._teach(blind, self._course(blind), work / "blind", work)
        return anyio.run(self.examine, work / "blind", list(blind.signals.values()), built.held_out)

    def _recipe_of(self, built: TrainingSet) -> str:
        """A checkpoint is gone on from only by the very training that made it."""
        lessons = (f"{x.reference.SerializeToString().hex()} {x.vote}" for x in built.lessons)
        definitions = (signal.definition_json for signal in built.signals.values())
        return fingerprint(self.kind, repr(self.settings), *definitions, *lessons)


def is_begun(folder: Path) -> bool:
    """Only then is what it holds ours to replace."""
    return (folder / _WORK_FOLDER / _REFERENCES).is_file()


def remove_checkpoints(folder: Path) -> None:
    work = folder / _WORK_FOLDER
    for leftover in (*work.glob("checkpoints-*"), work / "blind"):
        shutil.rmtree(leftover, ignore_errors=True)


def require_both_answers(built: TrainingSet) -> None:
    for name in built.signals:
        fails = [x.reference.fails for x in built.lessons if x.reference.signal == name]
        if all(fails) or not any(fails):
            dropped = ", ".join(f"{count} as {why}" for why, count in (+built.dropped).items())
            raise InputError(
                f"{name} has {sum(fails)} failing and {len(fails) - sum(fails)} passing items in "
                f"the training split, and a student needs both (dropped: {dropped or 'none'}). "
                "Add logs, or references from `vitascope labels`"
            )


def _teachers_answer(built: TrainingSet, reference: Reference) -> Answer:
    voted = built.by_teachers[reference.id]
    result = pb.SignalResult(standing=pb.SIGNAL_STANDING_INVALID, detail="there was no majority")
    if voted.HasField("fails"):
        standing = pb.SIGNAL_STANDING_FAILED if voted.fails else pb.SIGNAL_STANDING_PASSED
        result = pb.SignalResult(standing=standing)
        definition = built.definition_of(reference)
        places = places_in(reference.trajectory, definition)
        for place, fails in zip(places, failing_places(voted, definition, places), strict=True):
            if fails:
                result.findings.add(step=place.step, quote=place.quote)
    return Answer(reference, result, Usage())


def _rows(signal: pb.Signal, answers: dict[str, list[Answer]]) -> Rows:
    ours = {
        row: [answer for answer in found if answer.reference.signal == signal.id]
        for row, found in answers.items()
    }
    return {row: Measurement(signal, found) for row, found in ours.items() if found}
