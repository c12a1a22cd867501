"""Building training examples from logs and gold labels, by ATLAS's recipe."""

import json
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, field
from itertools import product
from statistics import median
from typing import Literal, NamedTuple

from judge_service.distillation.rewording import reworded
from judge_service.labels.teachers import Flaw, Teachers, Vote, labelled
from judge_service.progress import OnProgress, map_concurrently
from judge_service.signals.llm.definition import Definition, parse_definition
from judge_service.signals.llm.evidence import transcript
from judge_service.signals.quotes import squeezed
from vitascope._core.splits import require_no_overlap
from vitascope._core.text import fingerprint
from vitascope.v1.diagnosis_pb2 import Signal
from vitascope.v1.reference_pb2 import SPLIT_EVALUATION, SPLIT_TRAINING, Reference

Filter = Literal[
    "duplicate", Flaw, "short_reasoning", "no_majority", "unlocated", "base_already_right"
]
# Of the length that the same teacher usually gives for a unit of the same signal.
_ABNORMALLY_SHORT = 0.25


class TrainingExample(NamedTuple):
    gold: Reference
    vote: Vote | None = None
    """The teacher's reply to learn from. There is none for a gold label that was given."""


@dataclass
class TrainingSet:
    signals: dict[str, Signal]
    examples: list[TrainingExample] = field(default_factory=list)
    tuning: list[Reference] = field(default_factory=list)
    held_out: list[Reference] = field(default_factory=list)
    by_teachers: dict[str, Reference] = field(default_factory=dict)
    """The held-out items by id, as a majority of the teachers answers them."""
    reworded: int = 0
    dropped: Counter[Filter] = field(default_factory=Counter)

    def definition_of(self, gold: Reference) -> Definition:
        return parse_definition(self.signals[gold.signal].definition_json)

    def keep(self, verdicts: Iterable[bool], filter_name: Filter) -> None:
        """Keep the examples whose verdict is true, and count the others as dropped."""
        kept = [example for example, stays in zip(self.examples, verdicts, strict=True) if stays]
        self.dropped[filter_name] += len(self.examples) - len(kept)
        self.examples = kept


@dataclass(frozen=True)
class Builder:
    teachers: Teachers | None
    rewordings: int
    concurrency: int
    progress: OnProgress

    async def build(self, signals: Sequence[Signal], items: Sequence[Reference]) -> TrainingSet:
        """Build a training set. The teachers label the items that have no answer yet."""
        data = TrainingSet({signal.id: signal for signal in signals})
        items = [item for item in items if item.signal in data.signals]
        require_no_overlap(items)
        items = _without_duplicates(data, items)
        if self.teachers:
            copies = await self._reword(data, items, self.teachers)
            data.reworded = len(copies)
            items = _without_duplicates(data, [*items, *copies])
        votes = await self._poll(data, items)
        for item in items:
            self._place(data, item, votes.get(item.id, []))
        return data

    async def _reword(
        self, data: TrainingSet, items: Sequence[Reference], teachers: Teachers
    ) -> list[Reference]:
        logged = [i for i in items if i.split == SPLIT_TRAINING and not i.HasField("fails")]
        copies = await map_concurrently(
            lambda pair: reworded(pair[0], data.definition_of(pair[0]), teachers, pair[1]),
            list(product(logged, range(self.rewordings))),
            self.concurrency,
            self.progress,
            "Rewording",
        )
        return [copy for copy in copies if copy]

    async def _poll(self, data: TrainingSet, items: Sequence[Reference]) -> dict[str, list[Vote]]:
        if (teachers := self.teachers) is None:
            return {}
        asked = [i for i in items if i.split == SPLIT_EVALUATION or not i.HasField("fails")]
        polls = await map_concurrently(
            lambda item: teachers.poll(data.signals[item.signal], item),
            asked,
            self.concurrency,
            self.progress,
            "Asking the teachers",
        )
        votes = {item.id: poll for item, poll in zip(asked, polls, strict=True)}
        training = [item for item in asked if item.split == SPLIT_TRAINING]
        data.dropped.update(v.flaw for item in training for v in votes[item.id] if v.flaw)
        _drop_short_reasoning(data, training, votes)
        return votes

    def _place(self, data: TrainingSet, item: Reference, votes: list[Vote]) -> None:
        """File an item by split. Training needs a majority of teachers, and measuring all."""
        teachers = len(self.teachers.models) if self.teachers else 1
        by_majority = labelled(_unanswered(item), votes, needed=teachers // 2 + 1)
        if item.split != SPLIT_TRAINING:
            settled = item if item.HasField("fails") else labelled(item, votes, needed=teachers)
            if settled.HasField("fails"):
                (data.held_out if item.split == SPLIT_EVALUATION else data.tuning).append(settled)
            if votes:
                data.by_teachers[item.id] = by_majority
        elif item.HasField("fails"):
            data.examples.append(TrainingExample(item))
        elif by_majority.HasField("fails"):
            agreeing = [v for v in votes if v.label and v.label.fails == by_majority.fails]
            typical = sorted(agreeing, key=_thought_per_unit)[len(agreeing) // 2]
            data.examples.append(TrainingExample(by_majority, typical))
        elif votes:
            data.dropped["no_majority"] += 1


def _unanswered(item: Reference) -> Reference:
    return Reference(id=item.id, signal=item.signal, group=item.group, trajectory=item.trajectory)


def _without_duplicates(data: TrainingSet, items: Sequence[Reference]) -> list[Reference]:
    """Keep one of the items that read the same: a held-out one, or else one with an answer."""
    kept: dict[str, Reference] = {}
    for item in sorted(items, key=lambda item: (-item.split, not item.HasField("fails"))):
        shown = transcript(item.trajectory, data.definition_of(item).evidence)
        first = kept.setdefault(fingerprint(item.signal, squeezed(shown).casefold()), item)
        data.dropped["duplicate"] += first is not item and item.split == SPLIT_TRAINING
    return list(kept.values())


def _drop_short_reasoning(
    data: TrainingSet, items: Sequence[Reference], votes: dict[str, list[Vote]]
) -> None:
    lengths = defaultdict(list)
    for item in items:
        for vote in _with_units(votes[item.id]):
            lengths[item.signal, vote.teacher].append(_thought_per_unit(vote))
    usual = {key: median(found) for key, found in lengths.items()}
    for item in items:
        for vote in list(_with_units(votes[item.id])):
            if _thought_per_unit(vote) < _ABNORMALLY_SHORT * usual[item.signal, vote.teacher]:
                votes[item.id].remove(vote)
                data.dropped["short_reasoning"] += 1


def _with_units(votes: Iterable[Vote]) -> Iterator[Vote]:
    return (vote for vote in votes if vote.label and _units(vote))


def _units(vote: Vote) -> list[dict[str, str]]:
    (units,) = json.loads(vote.answer).values()
    return list(units)


def _thought_per_unit(vote: Vote) -> float:
    """Measure reasoning in bytes, of which Chinese and English need about as many."""
    units = _units(vote)
    thought = vote.reasoning + "".join(unit["reason"] for unit in units)
    return len(thought.encode()) / (len(units) or 1)
