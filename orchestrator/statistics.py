"""Success rates over tasks, and how sure they are."""

from collections import Counter
from collections.abc import Callable, Iterable
from math import comb, sqrt
from typing import NamedTuple

from vitascope.v1.orchestrator_pb2 import Estimate

_Z_95 = 1.959964


class Tally(NamedTuple):
    """One task's trials that have a result, and how many of them passed."""

    trials: int
    passed: int


def pass_at(tally: Tally, k: int) -> float:
    """The chance that at least one of k trials passes."""
    return 1 - comb(tally.trials - tally.passed, k) / comb(tally.trials, k)


def pass_hat(tally: Tally, k: int) -> float:
    """The chance that all of k trials pass."""
    return comb(tally.passed, k) / comb(tally.trials, k)


def over_tasks(
    tallies: Iterable[Tally], rate: Callable[[Tally, int], float] = pass_hat, k: int = 1
) -> Estimate | None:
    """The mean rate of the tasks that have k trials. By default, Avg@k."""
    values: Counter[float] = Counter()
    for tally, tasks in Counter(tallies).items():
        if tally.trials >= k:
            values[rate(tally, k)] += tasks
    return _mean_with_interval(values) if values else None


def _mean_with_interval(values: Counter[float]) -> Estimate:
    """Agresti and Coull's interval, extended from outcomes of 0 or 1 to rates between them.

    The task is the unit, because its trials are not independent. About two imaginary tasks that
    always fail and two that always pass are added first. Without them, a few tasks that happen
    to agree would give an interval of no width.
    """
    tasks = values.total()
    mean = sum(value * times for value, times in values.items()) / tasks
    weighted = [*values.items(), (0.0, _Z_95**2 / 2), (1.0, _Z_95**2 / 2)]
    size = tasks + _Z_95**2
    centre = sum(value * weight for value, weight in weighted) / size
    variance = sum(weight * (value - centre) ** 2 for value, weight in weighted) / size
    margin = _Z_95 * sqrt(variance / size)
    return Estimate(
        value=mean, low=max(centre - margin, 0), high=min(centre + margin, 1), tasks=tasks
    )
