"""Settling an item from its labellers' votes, and measuring their agreement."""

from collections import Counter
from collections.abc import Hashable, Iterable, Sequence
from typing import Literal

from vitascope.v1.reference_pb2 import ORIGIN_MODEL, ORIGIN_PERSON, Label, Origin, Reference

QUORUM = 3
Status = Literal["settled", "disputed", "waiting", "set_aside"]
Vote = tuple[Label, bool | None]
"""A label, and whether it fails the item. None abstains."""


def votes_on(gold: Reference) -> list[Vote]:
    answers: list[Vote] = [(label, label.fails) for label in gold.labels]
    return answers + [(label, None) for label in gold.abstentions]


def status_of(gold: Reference) -> Status:
    if gold.HasField("fails"):
        return "settled"
    if (experts := _experts(gold)) and all(fails is None for _, fails in experts):
        return "set_aside"
    return "disputed" if experts or len(_panel(gold)) >= QUORUM else "waiting"


def add_vote(gold: Reference, label: Label, fails: bool | None) -> None:
    """Add a label in place of its labeller's earlier one, and settle the item again."""
    # An injected fault's answer, or a data set's, came from no vote. Only people overturn it.
    answer = gold.fails, gold.origin
    is_given = gold.HasField("fails") and _decision(gold) != answer
    for labels in (gold.labels, gold.abstentions):
        for place in reversed(range(len(labels))):
            if voter(labels[place]) == voter(label):
                del labels[place]
    label.fails = bool(fails)
    (gold.abstentions if fails is None else gold.labels).append(label)
    decision = _decision(gold)
    if decision and (not is_given or decision[1] == ORIGIN_PERSON):
        gold.fails, gold.origin = decision
    elif not is_given:
        gold.ClearField("fails")
        gold.ClearField("origin")


def voter(label: Label) -> tuple[str, bool]:
    return label.labeller.casefold(), label.expert


def agreement_on(gold_labels: Iterable[Reference]) -> float | None:
    return alpha([fails for _, fails in _panel(r) if fails is not None] for r in gold_labels)


def alpha(items: Iterable[Sequence[Hashable]]) -> float | None:
    """Krippendorff's alpha for nominal answers. None unless paired answers are of two kinds."""
    paired = [Counter(answers) for answers in items if len(answers) > 1]
    overall: Counter[Hashable] = sum(paired, Counter())
    if len(overall) < 2:
        return None
    return 1 - sum(map(_disagreement, paired)) / _disagreement(overall)


def _disagreement(counts: Counter[Hashable]) -> float:
    total = counts.total()
    return (total**2 - sum(count**2 for count in counts.values())) / (total - 1)


def _decision(gold: Reference) -> tuple[bool, Origin.ValueType] | None:
    """Return the settled answer. People outrank models, and an expert outranks a panel."""
    experts, panel = _experts(gold), _panel(gold)
    panel = panel if len(panel) >= QUORUM else []
    people_agree = _origin(panel) == ORIGIN_PERSON and _unanimous(panel) is not None
    deciding = panel if people_agree and _origin(experts) == ORIGIN_MODEL else experts or panel
    fails = _unanimous(deciding)
    return None if fails is None else (fails, _origin(deciding))


def _unanimous(votes: list[Vote]) -> bool | None:
    answers = {fails for _, fails in votes}
    return answers.pop() if len(answers) == 1 else None


def _origin(votes: list[Vote]) -> Origin.ValueType:
    return ORIGIN_MODEL if any(v.origin == ORIGIN_MODEL for v, _ in votes) else ORIGIN_PERSON


def _experts(gold: Reference) -> list[Vote]:
    return _people_first([vote for vote in votes_on(gold) if vote[0].expert], 1)


def _panel(gold: Reference) -> list[Vote]:
    return _people_first([vote for vote in votes_on(gold) if not vote[0].expert], QUORUM)


def _people_first(votes: list[Vote], enough: int) -> list[Vote]:
    people = [vote for vote in votes if vote[0].origin == ORIGIN_PERSON]
    models = [vote for vote in votes if vote[0].origin == ORIGIN_MODEL]
    return people if len(people) >= enough else people + models
