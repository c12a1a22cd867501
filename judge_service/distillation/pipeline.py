"""Training a student on a training set, and measuring it beside its base and its teachers."""

import shutil
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from pathlib import Path

from judge_service.calibration.evaluator import open_evaluator
from judge_service.calibration.measurement import Answer, Measurement
from judge_service.distillation import controls
from judge_service.distillation.settings import Settings
from judge_service.distillation.trainer import Judge, Trainer
from judge_service.distillation.training_set import TrainingSet
from judge_service.labels.cache import AnswerCache
from judge_service.labels.gold import write_gold_labels
from judge_service.labels.marks import failing_places
from judge_service.labels.teachers import batch_for
from judge_service.local_models.manifest import Kind, Manifest
from judge_service.progress import OnProgress, map_concurrently
from judge_service.signals.llm.places import places_in
from vitascope._core import blocking
from vitascope._core.errors import InputError
from vitascope._core.text import fingerprint
from vitascope._llm import ModelCatalog
from vitascope.v1 import diagnosis_pb2 as pb
from vitascope.v1.judge_pb2 import SignalChoice
from vitascope.v1.reference_pb2 import Reference
from vitascope.v1.trajectory_pb2 import ModelChoice, Usage

_WORK_FOLDER = "training"
_GOLD_FILE = "distilled-from.jsonl"
Rows = dict[str, Measurement]
_NewTrainer = Callable[[TrainingSet, Settings, OnProgress], Trainer]


@dataclass(frozen=True)
class Distiller:
    kind: Kind
    new_trainer: _NewTrainer
    settings: Settings
    too_easy: float
    """A teacher's example is dropped if the base is at least this sure of its right answer."""
    with_controls: bool
    cache: AnswerCache
    progress: OnProgress

    def distil(self, data: TrainingSet, folder: Path) -> dict[str, Rows]:
        """Train a student, and return each signal's measurements of it and of its rivals."""
        trainer = self.new_trainer(data, self.settings, self.progress)
        self._drop_easy(data, trainer)
        require_both_answers(data)
        everything = [*(example.gold for example in data.examples), *data.tuning]
        write_gold_labels(folder / _WORK_FOLDER / _GOLD_FILE, [*everything, *data.held_out])
        answers: dict[str, list[Answer]] = {}
        if data.held_out:
            answers["base"] = blocking.run(self._base_answers, trainer.base_judge(), data)
        self._train(data, trainer, folder, folder / _WORK_FOLDER)
        del trainer
        answers["student"] = blocking.run(self._student_answers, folder, data, data.held_out)
        answers["teachers"] = [
            _teachers_answer(data, item) for item in data.held_out if item.id in data.by_teachers
        ]
        if self.with_controls and data.held_out:
            swapped = controls.with_swapped_results(data.held_out)
            answers["swapped"] = blocking.run(self._student_answers, folder, data, swapped)
            answers["blind"] = self._blind_answers(data, folder / _WORK_FOLDER)
        return {signal.id: _rows(signal, answers) for signal in data.signals.values()}

    def _drop_easy(self, data: TrainingSet, trainer: Trainer) -> None:
        """Drop the teachers' examples that the base gets right. Given gold labels all stay."""
        by_teachers = [example for example in data.examples if example.vote and self.too_easy < 1]
        confidence = iter(trainer.base_confidence(by_teachers))
        stays = (
            not (x.vote and by_teachers) or next(confidence) < self.too_easy for x in data.examples
        )
        data.keep(stays, "base_already_right")

    def _train(self, data: TrainingSet, trainer: Trainer, folder: Path, work: Path) -> None:
        trainer.train(work / f"checkpoints-{self._fingerprint(data)}")
        seen = {gold.group for gold in data.tuning}
        seen.update(example.gold.group for example in data.examples)
        trained = trainer.save(folder)
        base = self.settings.base
        Manifest(kind=self.kind, base=base, signals=trained, seen_groups=sorted(seen)).write(folder)

    def _blind_answers(self, data: TrainingSet, work: Path) -> list[Answer]:
        blind = controls.blinded(data)
        self._train(
            blind, self.new_trainer(blind, self.settings, self.progress), work / "blind", work
        )
        return blocking.run(self._student_answers, work / "blind", blind, data.held_out)

    async def _base_answers(self, judge: Judge, data: TrainingSet) -> list[Answer]:
        async def ask(gold: Reference) -> Answer:
            if batch := batch_for(data.signals[gold.signal], gold):
                (result,), question = await judge(batch, gold.trajectory)
                return Answer(gold, result, question.usage)
            return Answer(gold, pb.SignalResult(), Usage())

        return await map_concurrently(ask, data.held_out, 16, self.progress, "Measuring the base")

    async def _student_answers(
        self, folder: Path, data: TrainingSet, items: Sequence[Reference]
    ) -> list[Answer]:
        """Ask the saved student, as the judge service will run it."""
        catalog, model = ModelCatalog(), ModelChoice(name=f"local:{folder}")
        catalog.allow(model.name)
        definitions = [signal.definition_json for signal in data.signals.values()]
        choice = SignalChoice(definitions_json=definitions, model=model)
        async with open_evaluator(catalog, self.cache) as evaluator:
            by_id = {signal.id: signal for signal in await evaluator.signals(choice)}

            async def ask(gold: Reference) -> Answer:
                return await evaluator.on_signal(by_id[gold.signal], gold)

            return await map_concurrently(ask, items, 8, self.progress, "Measuring the student")

    def _fingerprint(self, data: TrainingSet) -> str:
        """Identify this training, so that it never resumes from another's checkpoint."""
        examples = (f"{x.gold.SerializeToString().hex()} {x.vote}" for x in data.examples)
        definitions = (signal.definition_json for signal in data.signals.values())
        return fingerprint(self.kind, repr(self.settings), *definitions, *examples)


def trainer_for(kind: Kind) -> _NewTrainer:
    """Import a kind's trainer, and with it torch."""
    if kind == "encoder":
        from judge_service.distillation.encoder_trainer import EncoderTrainer

        return EncoderTrainer
    from judge_service.distillation.generative_trainer import GenerativeTrainer

    return GenerativeTrainer


def is_begun(folder: Path) -> bool:
    """Whether distilling has begun in the folder. Only then may its files be replaced."""
    return (folder / _WORK_FOLDER / _GOLD_FILE).is_file()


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
                "Add logs, or gold labels from `vitascope labels`"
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
