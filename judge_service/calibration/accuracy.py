"""Precision, recall and F1 on the failure class, and how sure they are."""

import random
from collections import Counter, defaultdict
from collections.abc import Sequence
from statistics import fmean, quantiles
from typing import NamedTuple

from vitascope.v1.diagnosis_pb2 import Accuracy, Rate

_DRAWS = 2000
# Jeffreys' prior. Without it, a few items that are all right would give an interval of no width.
_IMAGINARY_ITEMS = 0.5


class Outcome(NamedTuple):
    group: str
    fails: bool
    flagged: bool
    weight: float = 1


class _Cells(NamedTuple):
    found: float
    missed: float
    false_alarms: float

    @property
    def precision(self) -> float:
        return self.found and self.found / (self.found + self.false_alarms)

    @property
    def recall(self) -> float:
        return self.found and self.found / (self.found + self.missed)

    @property
    def f1(self) -> float:
        return self.found and 2 * self.found / (2 * self.found + self.missed + self.false_alarms)


def accuracy(outcomes: Sequence[Outcome]) -> Accuracy:
    """Count the items, and estimate the rates from their weights."""
    counts = Counter((outcome.fails, outcome.flagged) for outcome in outcomes)
    whole, draws = _cells(outcomes), _draws(outcomes)
    return Accuracy(
        found=counts[True, True],
        missed=counts[True, False],
        false_alarms=counts[False, True],
        cleared=counts[False, False],
        precision=_rate(whole.precision, [draw.precision for draw in draws]),
        recall=_rate(whole.recall, [draw.recall for draw in draws]),
        f1=_rate(whole.f1, [draw.f1 for draw in draws]),
        baseline_f1=f1([outcome._replace(flagged=True) for outcome in outcomes]),
    )


def f1(outcomes: Sequence[Outcome]) -> float:
    return _cells(outcomes).f1


def f1_gain(ours: Sequence[Outcome], theirs: Sequence[Outcome]) -> Rate:
    """Return the paired difference in F1. Both sides must have the same items."""
    draws = [a.f1 - b.f1 for a, b in zip(_draws(ours), _draws(theirs), strict=True)]
    return _rate(f1(ours) - f1(theirs), draws)


def _cells(outcomes: Sequence[Outcome], scale: float = 1) -> _Cells:
    sums: dict[tuple[bool, bool], float] = defaultdict(float)
    for outcome in outcomes:
        sums[outcome.fails, outcome.flagged] += outcome.weight * scale
    return _Cells(sums[True, True], sums[True, False], sums[False, True])


def _draws(outcomes: Sequence[Outcome]) -> list[_Cells]:
    """Rubin's Bayesian bootstrap, over groups, since the items of one task are not independent."""
    groups = defaultdict(list)
    for outcome in outcomes:
        groups[outcome.group].append(outcome)
    scale = 1 / fmean(outcome.weight for outcome in outcomes) if outcomes else 1
    cells = [_cells(groups[name], scale) for name in sorted(groups)]
    chance, draws = random.Random(0), []
    for _ in range(_DRAWS):
        found, missed, alarms = (chance.gammavariate(_IMAGINARY_ITEMS, 1) for _ in range(3))
        for group in cells:
            share = chance.expovariate(1)
            found += share * group.found
            missed += share * group.missed
            alarms += share * group.false_alarms
        draws.append(_Cells(found, missed, alarms))
    return draws


def _rate(value: float, draws: list[float]) -> Rate:
    low, *_, high = quantiles(draws, n=40)
    return Rate(value=value, low=min(low, value), high=max(high, value))
