"""Training a generative student on the judge's own prompts, each with the right answer."""

import json
from pathlib import Path

from judge_service.distillation.generative import Exchange, Learner
from judge_service.distillation.settings import Settings
from judge_service.distillation.trainer import Judge
from judge_service.distillation.training_set import TrainingExample, TrainingSet
from judge_service.labels.marks import deciding_labels, failing_places
from judge_service.labels.teachers import batch_for
from judge_service.local_models.generative import LocalTransport
from judge_service.local_models.manifest import TrainedSignal
from judge_service.progress import OnProgress
from judge_service.signals.llm import judging
from judge_service.signals.llm.definition import Definition, parse_definition
from judge_service.signals.llm.places import marked, places_in
from vitascope._core.text import to_json
from vitascope._llm.chat import hosted_model
from vitascope._llm.config import ModelEntry
from vitascope.v1.reference_pb2 import Reference
from vitascope.v1.trajectory_pb2 import Sampling

_FIELDS = ("step", "quote", "reason", "passed")


class GenerativeTrainer:
    def __init__(self, data: TrainingSet, settings: Settings, progress: OnProgress) -> None:
        self._built, self._settings, self._progress = data, settings, progress
        self._learner = Learner(settings)
        self._exchanges = {example.gold.id: self._exchange(example) for example in data.examples}
        data.keep([bool(exchange.answer) for exchange in self._of(data.examples)], "unlocated")
        data.keep(map(self._learner.fits, self._of(data.examples)), "too_long")

    def base_confidence(self, examples: list[TrainingExample]) -> list[float]:
        return self._learner.confidence(self._of(examples), self._progress)

    def base_judge(self) -> Judge:
        name = self._settings.base
        base = hosted_model(ModelEntry(name=name), Sampling(), LocalTransport(name))
        return judging.ChatJudge(base).judge

    def train(self, checkpoints: Path) -> None:
        self._learner.train(self._of(self._built.examples), checkpoints, self._progress)

    def save(self, folder: Path) -> list[TrainedSignal]:
        self._learner.save(folder)
        signals = self._built.signals.values()
        return [TrainedSignal.of(parse_definition(signal.definition_json)) for signal in signals]

    def _of(self, examples: list[TrainingExample]) -> list[Exchange]:
        return [self._exchanges[example.gold.id] for example in examples]

    def _exchange(self, example: TrainingExample) -> Exchange:
        """Build the prompt and the answer, which is empty if the labels locate no fault."""
        gold, vote = example
        if (batch := batch_for(self._built.signals[gold.signal], gold)) is None:
            return Exchange("", "", "", "")
        if vote:
            units = json.loads(vote.answer)[gold.signal]
            answer = to_json({gold.signal: [{key: u[key] for key in _FIELDS} for u in units]})
        else:
            answer = _answer_from_labels(gold, self._built.definition_of(gold))
        reasoning = vote.reasoning if vote else ""
        return Exchange(batch.system_prompt, batch.user_prompt, reasoning, answer)


def _answer_from_labels(gold: Reference, definition: Definition) -> str:
    places = places_in(gold.trajectory, definition)
    known = failing_places(gold, definition, places)
    if gold.fails and True not in known:
        return ""
    reasons = {
        place: fault.reason or label.note
        for label in deciding_labels(gold)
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
    return to_json({gold.signal: units}) if units else ""
