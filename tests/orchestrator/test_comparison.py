"""The gate, on simulated runs."""

import random
from collections import Counter

import pytest

from vitascope._analysis.comparison import Pair, Side, difference, gate

RUNS = 400
DIFFICULTIES = {
    "mixed": lambda generator: generator.uniform(0.15, 1),
    "coin flips": lambda generator: 0.5,
}


def decisions(tasks, drop, difficulty, trials=4):
    """The share of simulated pairs of runs that get each decision, with a 5-point margin."""
    generator, found = random.Random(0), Counter()

    def side(rate):
        return Side(trials, trials, sum(generator.random() < rate for _ in range(trials)))

    for _ in range(RUNS):
        rates = [DIFFICULTIES[difficulty](generator) for _ in range(tasks)]
        found[gate([Pair(None, side(p), side(p - drop)) for p in rates], 0.05).decision] += 1 / RUNS
    return found


@pytest.mark.parametrize("difficulty", DIFFICULTIES)
@pytest.mark.slow
def test_error_rates(difficulty):
    assert decisions(20, 0, difficulty)["fail"] <= 0.05
    identical = decisions(400, 0, difficulty)
    assert identical["fail"] <= 0.05
    assert identical["pass"] >= 0.90
    assert decisions(400, 0.15, difficulty)["fail"] >= 0.90


def pairs(base, candidate, tasks=400):
    return [Pair(("suite", 1, str(number)), base, candidate) for number in range(tasks)]


def test_an_outage_is_inconclusive_and_never_a_regression():
    perfect = Side(4, 4, 4)
    assert gate(pairs(perfect, perfect), 0.05).decision == "pass"
    assert gate(pairs(perfect, Side(4, 2, 2)), 0.05).decision == "inconclusive"
    assert gate(pairs(perfect, Side(4, 0, 0)), 0.05).decision == "inconclusive"
    assert gate(pairs(Side(4, 1, 1), Side(4, 4, 2)), 0.05).decision == "inconclusive"
    assert gate(pairs(perfect, Side(4, 3, 0)), 0.05).decision == "fail"


def test_a_few_tasks_that_agree_prove_nothing():
    few = pairs(Side(4, 4, 4), Side(4, 4, 4), 3)
    assert difference(few).interval[0] < -0.5
    assert gate(few, 0.05).decision == "inconclusive"
