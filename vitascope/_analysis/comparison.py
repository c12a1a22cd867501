"""Two runs paired by task, and whether the second may be released."""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from math import sqrt
from statistics import NormalDist, fmean
from typing import Literal, NamedTuple

from vitascope._core import trial_status
from vitascope._core.task_keys import TaskId, task_id
from vitascope.v1.orchestrator_pb2 import Trial
from vitascope.v1.trajectory_pb2 import VERDICT_PASSED

_Z_INTERVAL = NormalDist().inv_cdf(0.975)
_Z_PASS = NormalDist().inv_cdf(0.90)
_Z_POWER = NormalDist().inv_cdf(0.80)


@dataclass
class Side:
    """One run's trials of one task."""

    planned: int = 0
    results: int = 0
    passed: int = 0
    unmet_safety: set[str] = field(default_factory=set)

    @property
    def rate(self) -> float:
        return self.passed / self.results

    @property
    def worst(self) -> float:
        return self.passed / self.planned

    @property
    def best(self) -> float:
        return (self.passed + self.planned - self.results) / self.planned


class Pair(NamedTuple):
    task: TaskId
    base: Side
    candidate: Side

    @property
    def new_safety_failures(self) -> set[str]:
        """The criteria that only the candidate breaks, if every trial of the base has a result."""
        unsafe = self.candidate.unmet_safety - self.base.unmet_safety
        return unsafe if self.base.results == self.base.planned else set()


class Difference(NamedTuple):
    """The mean over tasks of the candidate's rate less the base's."""

    value: float
    standard_error: float

    @classmethod
    def of(cls, differences: Sequence[float]) -> "Difference":
        # One imaginary task that flips each way, so that a few that agree do not feign certainty.
        padded = [*differences, 1, -1]
        centre = fmean(padded)
        variance = sum((value - centre) ** 2 for value in padded) / (len(padded) - 1)
        return cls(fmean(differences), sqrt(variance / len(differences)))

    @property
    def interval(self) -> tuple[float, float]:
        margin = _Z_INTERVAL * self.standard_error
        return max(self.value - margin, -1), min(self.value + margin, 1)

    @property
    def smallest_visible_drop(self) -> float:
        """The true drop that would leave the interval below zero four times in five."""
        return (_Z_INTERVAL + _Z_POWER) * self.standard_error

    def rules_out_drop(self, size: float) -> bool:
        """Whether any drop is less than `size`, with 90% one-sided confidence."""
        return self.value - _Z_PASS * self.standard_error >= -size


class Gate(NamedTuple):
    decision: Literal["pass", "fail", "inconclusive"]
    reason: str


def pair_up(base: Iterable[Trial], candidate: Iterable[Trial]) -> list[Pair]:
    """Pair the tasks that both runs have."""
    first, second = _sides(base), _sides(candidate)
    return [Pair(task, side, second[task]) for task, side in first.items() if task in second]


def difference(pairs: Sequence[Pair]) -> Difference | None:
    known = [
        p.candidate.rate - p.base.rate for p in pairs if p.base.results and p.candidate.results
    ]
    return Difference.of(known) if known else None


def gate(pairs: Sequence[Pair], max_drop: float) -> Gate:
    """Gate on the pass rate. Trials with no result count against the decision in question."""
    at_best = Difference.of([pair.candidate.best - pair.base.worst for pair in pairs])
    at_worst = Difference.of([pair.candidate.worst - pair.base.best for pair in pairs])
    points = f"{max_drop * 100:g} points"
    if at_best.interval[1] < -max_drop:
        return Gate("fail", f"the drop is more than {points}")
    if at_worst.rules_out_drop(max_drop):
        return Gate("pass", f"with 90% confidence, any drop is less than {points}")
    missing = "" if at_best == at_worst else "the missing results, or "
    reason = f"a drop of {points} can be neither shown nor ruled out"
    return Gate("inconclusive", f"{reason} without {missing}more tasks or trials")


def _sides(trials: Iterable[Trial]) -> dict[TaskId, Side]:
    sides: dict[TaskId, Side] = defaultdict(Side)
    for trial in trials:
        side = sides[task_id(trial.task)]
        side.planned += 1
        if trial_status.has_result(trial):
            side.results += 1
            side.passed += trial.verdict == VERDICT_PASSED
            side.unmet_safety.update(trial.unmet_safety)
    return sides
