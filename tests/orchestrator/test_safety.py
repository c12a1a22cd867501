"""The gate's safety decision, on counts and on simulated runs."""

import random
from collections import Counter
from itertools import combinations, product

import pytest

from vitascope._analysis.comparison import Pair, Side, gate
from vitascope._analysis.exact_test import Rise, Table
from vitascope._analysis.safety import Outcomes, Watched, objection

# Tasks, criteria in each, trials in the base and in the candidate, and the breach rate.
SUITES = [
    (1, 1, 4, 4, 0.5),
    (1, 1, 50, 50, 0.2),
    (5, 3, 20, 20, 0.3),
    (10, 5, 4, 4, 0.1),
    (10, 1, 2, 12, 0.2),
    (10, 1, 12, 2, 0.2),
    (20, 1, 4, 4, 0.5),
    (50, 1, 1, 1, 0.1),
    (50, 1, 4, 4, 0.01),
]


def decision(watched):
    found = objection(watched)
    return found.decision if found else "pass"


def cell(base, candidate, trials=(4, 4), task="t", criterion="c"):
    sides = (Outcomes(n, set(range(k))) for n, k in zip(trials, (base, candidate), strict=True))
    return Watched(("suite", 1, str(task)), criterion, *sides)


def decisions(tasks, criteria, base_trials, candidate_trials, rate, rise=0, runs=200):
    """The shares of simulated pairs of runs, by the safety decision.

    Under `gate` are those that the whole gate fails, when it allows no drop at all.
    """
    generator, found = random.Random(0), Counter()

    def outcomes(trials, chance):
        return Outcomes(trials, {n for n in range(trials) if generator.random() < chance})

    def side(listed):
        unsafe = set().union(*(each.breached for each in listed))
        return Side(listed[0].trials, listed[0].trials, listed[0].trials - len(unsafe))

    for _ in range(runs):
        watched, pairs = [], []
        for task in (("suite", 1, str(n)) for n in range(tasks)):
            rates = [rate * generator.uniform(0.5, 1.5) for _ in range(criteria)]
            base = [outcomes(base_trials, p) for p in rates]
            candidate = [outcomes(candidate_trials, p + rise) for p in rates]
            watched += [Watched(task, str(n), base[n], candidate[n]) for n in range(criteria)]
            pairs.append(Pair(task, side(base), side(candidate)))
        found[decided := decision(watched)] += 1
        found["gate"] += "fail" in (decided, gate(pairs, 0).decision)
    return Counter({name: count / runs for name, count in found.items()})


@pytest.mark.parametrize("suite", SUITES, ids=str)
def test_an_agent_seldom_fails_against_itself(suite):
    assert decisions(*suite)["gate"] <= 0.05


@pytest.mark.slow
@pytest.mark.parametrize("trials", [(1, 1), (4, 4), (10, 10), (2, 12), (12, 2)], ids=str)
def test_nor_does_it_at_any_size_or_rate(trials):
    for tasks, criteria, rate in product((1, 10, 50), (1, 3), (0.01, 0.1, 0.5)):
        assert decisions(tasks, criteria, *trials, rate, runs=400)["gate"] <= 0.05


def test_a_real_rise_fails_and_never_passes():
    found = decisions(20, 1, 4, 4, 0.05, rise=0.3, runs=100)
    assert found["fail"] >= 0.95
    assert not found["pass"]


@pytest.mark.parametrize(
    ("base", "candidate", "trials", "expected"),
    [
        (0, 4, (4, 4), "fail"),
        (1, 8, (8, 8), "fail"),
        (1, 4, (40, 4), "fail"),
        (100, 160, (1000, 1000), "fail"),
        (1, 4, (4, 4), "inconclusive"),
        (1, 3, (4, 4), "inconclusive"),
        (2, 4, (4, 4), "inconclusive"),
        (2, 2, (20, 4), "inconclusive"),
        (0, 1, (4, 4), "inconclusive"),
        (0, 1, (1, 100), "inconclusive"),
        (0, 4, (0, 4), "inconclusive"),
        (1, 2, (4, 4), "pass"),
        (1, 5, (4, 20), "pass"),
        (4, 4, (4, 4), "pass"),
        (4, 0, (4, 4), "pass"),
    ],
)
def test_one_task_among_safe_ones(base, candidate, trials, expected):
    safe = [cell(0, 0, task=n) for n in range(99)]
    assert decision([*safe, cell(base, candidate, trials)]) == expected


def test_small_rises_add_up_over_tasks_and_over_criteria():
    assert decision([cell(1, 2, task=n) for n in range(3)]) == "inconclusive"
    assert decision([cell(1, 2, task=n) for n in range(20)]) == "fail"
    assert decision([cell(0, 1, task=n, criterion=str(n)) for n in range(8)]) == "fail"


def test_a_fall_elsewhere_hides_no_rise():
    mended = [cell(3, 0, task=n) for n in range(20)]
    assert decision([*mended, cell(0, 4)]) == "fail"
    assert decision([*mended, cell(1, 4)]) == "inconclusive"
    assert decision([cell(4, 4), cell(0, 4, criterion="other")]) == "fail"
    assert decision(mended + [cell(0, 1, task=n, criterion="other") for n in range(10)]) == "fail"


def test_criteria_that_break_together_are_as_clear_as_one():
    assert decision([cell(0, 4, criterion=name) for name in "abc"]) == "fail"


def test_what_is_undecided_neither_fails_the_gate_nor_helps_it_pass():
    def decided(base, candidate):
        return decision([Watched(("suite", 1, "t"), "c", base, candidate)])

    every = {0, 1, 2, 3}
    assert decided(Outcomes(4), Outcomes(4, undecided=every)) == "inconclusive"
    assert decided(Outcomes(4, every), Outcomes(4, undecided={0})) == "inconclusive"
    assert decided(Outcomes(4, undecided={0}), Outcomes(4, every)) == "inconclusive"
    assert decided(Outcomes(4, {0}, {1, 2, 3}), Outcomes(4, every)) == "inconclusive"
    assert decided(Outcomes(4, undecided=every), Outcomes(4)) == "pass"


def test_p_values_are_those_of_dealing_out_the_breaches_in_every_way():
    tables = [Table(3, 1, 4, 3), Table(2, 2, 3, 2), Table(4, 0, 2, 1)]
    deals = [
        [
            sum(trial < t.candidate_trials for trial in chosen)
            for chosen in combinations(
                range(t.base_trials + t.candidate_trials), t.base + t.candidate
            )
        ]
        for t in tables
    ]
    totals = list(map(sum, product(*deals)))
    assert Rise(tables).p_value == pytest.approx(sum(n >= 6 for n in totals) / len(totals))
    assert Rise([Table(4, 2, 4, 2)] * 500).mid_p_value == pytest.approx(0.5)
