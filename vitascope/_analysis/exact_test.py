"""Fisher's exact test of whether something happens more often in one run, over one task or many."""

from collections.abc import Iterable, Sequence
from functools import lru_cache
from itertools import accumulate
from math import exp, lgamma
from typing import NamedTuple

# Dropping such chances keeps the sum over thousands of tasks short.
_NEGLIGIBLE = 1e-15
_ROUNDING = 1 + 1e-9


class Table(NamedTuple):
    """One task's trials in each run, and in how many of them it happened."""

    base_trials: int
    base: int
    candidate_trials: int
    candidate: int

    @property
    def can_tell(self) -> bool:
        """Whether the events could have been shared out in more than one way."""
        trials = self.base_trials, self.candidate_trials
        return all(trials) and 0 < self.base + self.candidate < sum(trials)


class Rise:
    """The test. If the runs are alike, a task's events fall on any of its trials equally."""

    def __init__(self, tables: Iterable[Table]) -> None:
        chances, seen = [1.0], 0
        for table in tables:
            events = table.base + table.candidate
            least = max(events - table.base_trials, 0)
            summed = _sum(chances, _shares(table.base_trials, table.candidate_trials, events))
            kept = [n for n, chance in enumerate(summed) if chance > _NEGLIGIBLE]
            chances = summed[kept[0] : kept[-1] + 1]
            seen += table.candidate - least - kept[0]
        self._tails = [*accumulate(reversed(chances), initial=0.0)][::-1]
        self.p_value = self._at_least(seen)
        """The chance that the candidate would have had as many of them as it has, or more."""
        self.mid_p_value = (self.p_value + self._at_least(seen + 1)) / 2
        """Counts a tie as half, so that it is 0.5 for equal counts however small they are."""

    def chance_of(self, p_value: float) -> float:
        """Return the chance of a p-value this low. With few events it is far less, or none."""
        return next(tail for tail in self._tails if tail <= p_value * _ROUNDING)

    def _at_least(self, count: int) -> float:
        return self._tails[min(max(count, 0), len(self._tails) - 1)]


def chance_among(rises: Sequence[Rise], p_value: float) -> float:
    """At most the chance that any of the tests gives so low a p-value, however they are related."""
    return sum(rise.chance_of(p_value) for rise in rises)


@lru_cache(maxsize=1024)
def _shares(base_trials: int, candidate_trials: int, events: int) -> list[float]:
    """The chance of each share of the events that the candidate can have, from the least."""
    ways = _log_choose(base_trials + candidate_trials, events)
    return [
        exp(_log_choose(candidate_trials, n) + _log_choose(base_trials, events - n) - ways)
        for n in range(max(events - base_trials, 0), min(events, candidate_trials) + 1)
    ]


def _log_choose(n: int, k: int) -> float:
    return lgamma(n + 1) - lgamma(k + 1) - lgamma(n - k + 1)


def _sum(first: Sequence[float], second: Sequence[float]) -> list[float]:
    """The distribution of the sum of two independent counts."""
    summed = [0.0] * (len(first) + len(second) - 1)
    for shift, weight in enumerate(second):
        for count, chance in enumerate(first, shift):
            summed[count] += weight * chance
    return summed
