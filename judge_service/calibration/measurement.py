"""Scoring a judge's answers against gold labels."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

from judge_service.calibration.accuracy import Outcome, accuracy
from judge_service.labels.marks import deciding_labels, failing_places
from judge_service.signals.llm.definition import parse_definition
from judge_service.signals.llm.places import is_by_sentence, marked, places_in
from vitascope._core.usage import add_usage
from vitascope.v1 import diagnosis_pb2 as pb
from vitascope.v1.reference_pb2 import ORIGIN_MODEL, Reference
from vitascope.v1.trajectory_pb2 import Usage


class Answer(NamedTuple):
    gold: Reference
    result: pb.SignalResult
    usage: Usage

    @property
    def is_missing(self) -> bool:
        return self.result.standing == pb.SIGNAL_STANDING_INVALID

    @property
    def flags(self) -> bool:
        return self.result.standing == pb.SIGNAL_STANDING_FAILED


@dataclass(frozen=True)
class Measurement:
    signal: pb.Signal
    answers: Sequence[Answer]
    at_best: bool = False
    """A missing answer counts as the right one. Otherwise it counts as wrong."""

    @cached_property
    def by_item(self) -> pb.Accuracy:
        return accuracy(self.item_outcomes)

    @cached_property
    def by_unit(self) -> pb.Accuracy | None:
        """Accuracy by sentence or step, which exposes right verdicts for wrong reasons."""
        return accuracy(self.unit_outcomes) if self.unit_outcomes else None

    @cached_property
    def item_outcomes(self) -> list[Outcome]:
        return [self._outcome(a, a.gold.fails, a.flags) for a in self.answers]

    @cached_property
    def unit_outcomes(self) -> list[Outcome]:
        """The units of the items that mark every fault, unless each item has only one."""
        whole = [
            answer
            for answer in self.answers
            if any(label.marks_every_fault for label in deciding_labels(answer.gold))
        ]
        if not (self.signal.definition_json and any(answer.gold.fails for answer in whole)):
            return []
        definition = parse_definition(self.signal.definition_json)
        if definition.passing_rate:  # A result that passes lists no findings.
            return []
        outcomes = []
        for answer in whole:
            places = places_in(answer.gold.trajectory, definition)
            known = failing_places(answer.gold, definition, places)
            pairs = zip(known, marked(places, answer.result.findings), strict=True)
            outcomes += [self._outcome(answer, f, flag) for f, flag in pairs if f is not None]
        return outcomes if len(outcomes) > len(whole) else []

    @property
    def unit(self) -> str:
        by_sentence = is_by_sentence(parse_definition(self.signal.definition_json))
        return "sentence" if by_sentence else "step"

    @property
    def missing(self) -> list[Answer]:
        return [answer for answer in self.answers if answer.is_missing]

    @property
    def labelling_models(self) -> set[str]:
        return {
            label.labeller
            for answer in self.answers
            for label in answer.gold.labels
            if label.origin == answer.gold.origin == ORIGIN_MODEL
        }

    @property
    def usage(self) -> Usage:
        total = Usage()
        for answer in self.answers:
            add_usage(total, answer.usage)
        return total

    def mistakes(self) -> Iterator[Answer]:
        return (a for a in self.answers if not a.is_missing and a.flags != a.gold.fails)

    def _outcome(self, answer: Answer, fails: bool, flagged: bool) -> Outcome:
        flagged = fails == self.at_best if answer.is_missing else flagged
        return Outcome(answer.gold.group, fails, flagged, answer.gold.weight or 1)
