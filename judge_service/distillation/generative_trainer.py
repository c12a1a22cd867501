"""A generative student's lessons: the judge's own prompts, with the answer that it should give."""

import json
from functools import partial
from pathlib import Path

from judge_service.distillation.generative import Exchange, Learner
from judge_service.distillation.settings import Settings
from judge_service.distillation.trainer import Judge
from judge_service.distillation.training_set import Lesson, TrainingSet
from judge_service.labels.marks import deciding_labels, failing_places
from judge_service.labels.teachers import batch_for
from judge_service.local_models.generative import LocalTransport
from judge_service.local_models.manifest import Learnt
from judge_service.progress import Progress
from judge_service.signals.llm import judging
from judge_service.signals.llm.definition import Definition, parse_definition
from judge_service.signals.llm.places import marked, places_in
from vitascope._core.text import to_json
from vitascope._llm.chat import hosted_model
from vitascope._llm.config import ModelEntry
from vitascope.v1.reference_pb2 import Reference
from vitascope.v1.trajectory_pb2 import Sampling

_FIELDS = ("step", "quote", "reason", "passed")


class GenerativeCourse:
    def __init__(self, built: TrainingSet, settings: Settings, progress: Progress) -> None:
        self._built, self._settings, self._progress = built, settings, progress
        self._learner = Learner(settings)
        self._exchanges = {lesson.reference.id: self._exchange(lesson) for lesson in built.lessons}
        built.keep([bool(exchange.answer) for exchange in self._of(built.lessons)], "unlocated")
        built.keep(map(self._learner.fits, self._of(built.lessons)), "too_long")

    def base_sureness(self, lessons: list[Lesson]) -> list[float]:
        return self._learner.sureness(self._of(lessons), self._progress)

    def base_judge(self) -> Judge:
        name = self._settings.base
        base = hosted_model(ModelEntry(name=name), Sampling(), LocalTransport(name))
        return partial(judging.judge, base)

    def train(self, checkpoints: Path) -> None:
        self._learner.train(self._of(self._built.lessons), checkpoints, self._progress)

    def save(self, folder: Path) -> list[Learnt]:
        self._learner.save(folder)
        signals = self._built.signals.values()
        return [Learnt.of(parse_definition(signal.definition_json)) for signal in signals]

    def _of(self, lessons: list[Lesson]) -> list[Exchange]:
        return [self._exchanges[lesson.reference.id] for lesson in lessons]

    def _exchange(self, lesson: Lesson) -> Exchange:
        """Its answer is empty if the labels do not say where the fault is."""
        reference, vote = lesson
        if (batch := batch_for(self._built.signals[reference.signal], reference)) is None:
            return Exchange("", "", "", "")
        if vote:
            units = json.loads(vote.answer)[reference.signal]
            answer = to_json({reference.signal: [{key: u[key] for key in _FIELDS} for u in units]})
        else:
            answer = _answer_from_labels(reference, self._built.definition_of(reference))
        reasoning = vote.reasoning if vote else ""
        return Exchange(batch.system_prompt, batch.user_prompt, reasoning, answer)


def _answer_from_labels(reference: Reference, definition: Definition) -> str:
    places = places_in(reference.trajectory, definition)
    known = failing_places(reference, definition, places)
    if reference.fails and True not in known:
        return ""
    reasons = {
        place: fault.reason or label.note
        for label in deciding_labels(reference)
        for fault in label.faults
        for place, is_touched in zip(places, marked(places, [fault]), strict=True)
        if is_touched
    }
    units = [
        dict(
            zip(_FIELDS, (place.step, place.quote, reasons.get(place, ""), not fails), strict=True)
        )
        for place, fails in zip(places, known, strict=True)
        if fails is not None
    ]
    return to_json({reference.signal: units}) if units else ""
