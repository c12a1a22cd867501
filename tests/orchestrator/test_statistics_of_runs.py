"""What `report` and `compare` print for random runs, against counting every case."""

import random
from itertools import combinations
from math import sqrt
from statistics import NormalDist, fmean, stdev

import pytest

from tests.support import logs

Z = NormalDist().inv_cdf(0.975)


def stored(cli, name, generator, tasks, trials):
    """Each task's results. Trials that are left out of the file are stored as invalid."""
    outcomes = {
        str(task): generator.choices([1, 0, None], [generator.random(), 0.5, 0.3], k=trials)
        for task in range(tasks)
    }
    outcomes["0"][0] = 1
    simulations = [
        logs.simulation(task, trial, reward)
        for task, rewards in outcomes.items()
        for trial, reward in enumerate(rewards)
        if reward is not None
    ]
    generator.shuffle(simulations)
    results = logs.tau2(*simulations, num_trials=trials, task_ids=list(outcomes))
    cli("import", logs.write(cli.folder, f"{name}.json", results), "--name", name, status=(0, 3))
    return [[reward for reward in rewards if reward is not None] for rewards in outcomes.values()]


def interval(rates):
    """As docs/reference/statistics.md describes it."""
    size = len(rates) + Z**2
    centre = (sum(rates) + Z**2 / 2) / size
    squares = (sum(rate**2 for rate in rates) + Z**2 / 2) / size
    margin = Z * sqrt((squares - centre**2) / size)
    return [max(centre - margin, 0), min(centre + margin, 1)]


@pytest.mark.parametrize(
    ("tasks", "trials"),
    [(9, 5), *(pytest.param(*size, marks=pytest.mark.slow) for size in [(1, 3), (14, 1)])],
)
def test_reported_figures_are_those_that_counting_gives(cli, tasks, trials):
    generator = random.Random(tasks)
    base, candidate = (stored(cli, name, generator, tasks, trials) for name in "ab")

    report = cli.json("report", "a", status=(0, 3))
    passed, results = sum(map(sum, base)), sum(map(len, base))
    counts = [report[key] for key in ("planned", "passed", "failed", "invalid")]
    assert counts == [tasks * trials, passed, results - passed, tasks * trials - results]
    rates = [fmean(task) for task in base if task]
    assert report["avg"] == pytest.approx(fmean(rates))
    assert report["avg_interval"] == pytest.approx(interval(rates), abs=1e-6)
    assert report["avg_worst_case"] == pytest.approx(passed / (tasks * trials))
    assert report["avg_best_case"] == pytest.approx(1 - (results - passed) / (tasks * trials))
    for key, holds in (("pass_at", any), ("pass_hat", all)):
        expected = {
            str(k): fmean(fmean(map(holds, combinations(t, k))) for t in base if len(t) >= k)
            for k in range(1, max(map(len, base)) + 1)
        }
        assert report[key] == pytest.approx(expected)

    comparison = cli.json("compare", "a", "b", "--force", status=(0, 3))
    gains = [fmean(b) - fmean(a) for a, b in zip(base, candidate, strict=True) if a and b]
    gain, margin = fmean(gains), Z * stdev([*gains, 1, -1]) / sqrt(len(gains))
    assert (comparison["tasks"], comparison["difference"]) == (len(gains), pytest.approx(gain))
    assert comparison["difference_interval"] == pytest.approx(
        [max(gain - margin, -1), min(gain + margin, 1)]
    )
