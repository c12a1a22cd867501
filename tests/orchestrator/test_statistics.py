import random
from itertools import combinations
from math import comb
from statistics import fmean

import pytest
from hypothesis import given
from hypothesis import strategies as st

from vitascope._analysis.statistics import Tally, by_k, over_tasks, pass_at, pass_hat

TALLIES = st.integers(1, 8).flatmap(lambda n: st.builds(Tally, st.just(n), st.integers(0, n)))


@given(TALLIES)
def test_pass_rates_are_shares_of_all_choices_of_k_trials(tally):
    outcomes = [n < tally.passed for n in range(tally.trials)]
    choices = [list(combinations(outcomes, k)) for k in range(1, tally.trials + 1)]
    assert list(pass_at(tally)) == pytest.approx([fmean(map(any, of_k)) for of_k in choices])
    assert list(pass_hat(tally)) == pytest.approx([fmean(map(all, of_k)) for of_k in choices])


def test_a_thousand_trials_give_the_rates_of_exact_arithmetic():
    exact = [comb(990, k) / comb(1000, k) for k in range(1, 1001)]
    assert list(pass_hat(Tally(1000, 990))) == pytest.approx(exact, rel=1e-12, abs=0)


@given(st.lists(TALLIES, min_size=1, max_size=20))
def test_each_k_is_over_the_tasks_that_have_it(tallies):
    at, hat = by_k(tallies, pass_at), by_k(tallies, pass_hat)
    assert list(at) == list(hat) == list(range(1, max(t.trials for t in tallies) + 1))
    assert at[1].value == pytest.approx(over_tasks(tallies).value) == hat[1].value
    for k in at:
        assert at[k].tasks == hat[k].tasks == sum(t.trials >= k for t in tallies)
        assert 0 <= hat[k].value <= at[k].value + 1e-12
    assert all(list(pass_at(t)) == sorted(pass_at(t)) for t in tallies)


@given(st.lists(TALLIES, min_size=1, max_size=60))
def test_an_interval_holds_its_estimate_and_is_never_empty(tallies):
    estimate = over_tasks(tallies)
    assert estimate.value == pytest.approx(fmean(t.passed / t.trials for t in tallies))
    assert 0 <= estimate.low <= estimate.value <= estimate.high <= 1
    assert estimate.high - estimate.low > 1 / (len(tallies) + 4)


def test_single_trials_give_agresti_and_coulls_interval():
    estimate = over_tasks([Tally(1, 1)] * 7 + [Tally(1, 0)] * 3)
    assert (estimate.low, estimate.high) == pytest.approx((0.3923, 0.8967), abs=1e-4)


def test_more_trials_of_the_same_few_tasks_do_not_feign_certainty():
    assert over_tasks([Tally(1000, 1000)] * 3) == over_tasks([Tally(1, 1)] * 3)
    assert over_tasks([Tally(1000, 1000)] * 3).low < 0.5


@pytest.mark.parametrize("tasks", [2, 5, 20, 100])
@pytest.mark.parametrize("shape", [(0.02, 1), (0.2, 0.5), (1, 1), (20, 20), (3, 0.2)])
def test_intervals_cover_the_true_rate(tasks, shape):
    """Task difficulties are drawn from a beta distribution, and each task gets four trials."""
    generator, truth, covered = random.Random(0), shape[0] / sum(shape), 0
    for _ in range(400):
        rates = [generator.betavariate(*shape) for _ in range(tasks)]
        estimate = over_tasks(
            Tally(4, sum(generator.random() < p for _ in range(4))) for p in rates
        )
        covered += estimate.low <= truth <= estimate.high
    assert covered >= 0.93 * 400
