"""Training an encoder student unit by unit, and tuning the thresholds of its verdicts."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import replace
from math import ceil
from pathlib import Path
from random import Random
from statistics import median
from typing import NamedTuple

from judge_service.calibration.accuracy import Outcome, f1
from judge_service.distillation import contrasts
from judge_service.distillation.encoder import Case, Learner
from judge_service.distillation.settings import Settings
from judge_service.distillation.trainer import Judge
from judge_service.distillation.training_set import TrainingExample, TrainingSet
from judge_service.labels.marks import failing_places
from judge_service.local_models.encoder.judging import Encoder
from judge_service.local_models.encoder.passages import passages_for
from judge_service.local_models.manifest import TrainedSignal
from judge_service.progress import OnProgress, Progress
from judge_service.signals.llm.definition import parse_definition
from judge_service.signals.llm.places import places_in
from vitascope.v1.reference_pb2 import Reference

# Most units pass. Each epoch has every failing one, and a fresh draw of so many passing ones each.
_PASSING_FOR_EACH_FAILING = 3
_INJECTED_FOR_EACH_FAILING = 0.4
_FEWEST_TO_TUNE_ON = 5
_AS_GOOD = 0.01
_SCORED_AT_ONCE = 128


class _Scored(NamedTuple):
    chance: float
    fails: bool
    weight: float


class EncoderTrainer:
    def __init__(self, data: TrainingSet, settings: Settings, progress: OnProgress) -> None:
        self._built, self._settings, self._progress = data, settings, progress
        self._learner = Learner(replace(settings, epochs=1), outputs=len(data.signals))
        by_teachers = [example.gold for example in data.examples]
        self._cases = {item.id: self._cases_in(item) for item in (*by_teachers, *data.tuning)}
        data.keep([bool(self._cases[item.id]) for item in by_teachers], "unlocated")

    def base_confidence(self, examples: list[TrainingExample]) -> list[float]:
        cases = [self._cases[example.gold.id] for example in examples]
        chances = iter(self._chances([c for some in cases for c in some], "Trying the base model"))
        return [min([abs(next(chances) - (not case.fails)) for case in some]) for some in cases]

    def base_judge(self) -> Judge:
        """Return the base as a judge, with thresholds tuned for it too."""
        return Encoder(self._trained(), self._learner, fingerprint="").judge

    def train(self, checkpoints: Path) -> None:
        cases = [case for item, _ in self._built.examples for case in self._cases[item.id]]
        self._learner.train(
            [*self._epochs(cases), *self._injected(cases)], checkpoints, self._progress
        )

    def save(self, folder: Path) -> list[TrainedSignal]:
        self._learner.save(folder)
        return self._trained()

    def _cases_in(self, gold: Reference) -> list[Case]:
        definition = self._built.definition_of(gold)
        places = places_in(gold.trajectory, definition)
        passages = passages_for(gold.trajectory, definition, places)
        column = list(self._built.signals).index(gold.signal)
        known = failing_places(gold, definition, places)
        pairs = zip(passages, known, strict=True)
        return [Case(passage, column, fails) for passage, fails in pairs if fails is not None]

    def _epochs(self, cases: Sequence[Case]) -> Iterator[Case]:
        chance, epochs = Random(self._settings.seed), self._settings.epochs
        for column in range(len(self._built.signals)):
            failing = [case for case in cases if case.signal == column and case.fails]
            passing = [case for case in cases if case.signal == column and not case.fails]
            drawn = min(len(passing), _PASSING_FOR_EACH_FAILING * len(failing) or len(passing))
            for some, in_an_epoch in ((failing, len(failing)), (passing, drawn)):
                chance.shuffle(some)
                yield from (some[n % len(some)] for n in range(ceil(in_an_epoch * epochs)))

    def _injected(self, cases: Sequence[Case]) -> list[Case]:
        if contrasts.SIGNAL not in self._built.signals:
            return []
        column = list(self._built.signals).index(contrasts.SIGNAL)
        chance = Random(self._settings.seed)
        passages = [
            passage
            for gold, _ in self._built.examples
            if gold.signal == contrasts.SIGNAL
            for passage in contrasts.with_contradicting_evidence(
                gold, self._built.definition_of(gold), chance
            )
        ]
        failing = sum(case.fails for case in cases if case.signal == column)
        wanted = round(_INJECTED_FOR_EACH_FAILING * failing * self._settings.epochs)
        return [Case(p, column, True) for p in chance.sample(passages, min(wanted, len(passages)))]

    def _trained(self) -> list[TrainedSignal]:
        tuning = [(item, case) for item in self._built.tuning for case in self._cases[item.id]]
        chances = self._chances([case for _, case in tuning], "Setting thresholds")
        scored = defaultdict(list)
        for (item, case), chance in zip(tuning, chances, strict=True):
            scored[item.signal].append(_Scored(chance, case.fails, item.weight or 1))
        return [
            TrainedSignal.of(
                parse_definition(signal.definition_json), _best_threshold(scored[name])
            )
            for name, signal in self._built.signals.items()
        ]

    def _chances(self, cases: Sequence[Case], stage: str) -> list[float]:
        chances: list[float] = []
        for start in range(0, len(cases), _SCORED_AT_ONCE):
            some = cases[start : start + _SCORED_AT_ONCE]
            rows = self._learner([case.passage for case in some])
            chances += [row[case.signal] for case, row in zip(some, rows, strict=True)]
            self._progress(Progress(stage, len(chances), len(cases)))
        return chances


def _best_threshold(scored: Sequence[_Scored]) -> float:
    """Return the median of the nearly best thresholds, since the very best is partly luck."""
    failing = sorted(unit.chance for unit in scored if unit.fails)
    if min(len(failing), len(scored) - len(failing)) < _FEWEST_TO_TUNE_ON:
        return 0.5
    ranked = sorted({0.0, *(unit.chance for unit in scored)})
    below = dict(zip(ranked[1:], ranked, strict=False))
    cuts = [(chance + below.get(chance, 0)) / 2 for chance in failing[:: len(failing) // 200 + 1]]
    quality = {
        cut: f1([Outcome("", unit.fails, unit.chance >= cut, unit.weight) for unit in scored])
        for cut in cuts
    }
    best = max(quality.values())
    return median(cut for cut in quality if quality[cut] >= best - _AS_GOOD)
