import random

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from judge_service.calibration.accuracy import Outcome, accuracy, f1, f1_gain

OUTCOMES = st.lists(
    st.builds(Outcome, st.sampled_from("abcd"), st.booleans(), st.booleans(), st.integers(1, 4)),
    min_size=1,
    max_size=12,
)


@settings(max_examples=20)
@given(OUTCOMES)
def test_intervals_hold_their_rates_and_a_weight_is_so_many_items(outcomes):
    found = accuracy(outcomes)
    for rate in (found.precision, found.recall, found.f1):
        assert 0 <= rate.low <= rate.value <= rate.high <= 1 and rate.low < rate.high
    repeated = [outcome._replace(weight=1) for outcome in outcomes for _ in range(outcome.weight)]
    assert found.f1.value == pytest.approx(f1(repeated))


def test_items_of_one_task_count_for_less_than_independent_ones():
    def width(group_of):
        rate = accuracy([Outcome(group_of(n), True, n < 40) for n in range(80)]).recall
        return rate.high - rate.low

    assert width(lambda n: str(n // 20)) > 2 * width(str)


@pytest.mark.slow
def test_the_interval_covers_the_true_f1_about_as_often_as_it_says():
    chance, covered = random.Random(0), 0
    true_f1 = 2 * 0.3 * 0.8 / (2 * 0.3 * 0.8 + 0.3 * 0.2 + 0.7 * 0.1)
    for _ in range(150):
        fails = [chance.random() < 0.3 for _ in range(60)]
        flags = [chance.random() < (0.8 if failing else 0.1) for failing in fails]
        rate = accuracy(list(map(Outcome, map(str, range(60)), fails, flags))).f1
        covered += rate.low <= true_f1 <= rate.high
    assert 0.9 <= covered / 150 < 1


def test_a_gain_is_paired_so_a_judge_has_none_over_itself():
    outcomes = [Outcome(str(n), n % 2 == 0, n % 3 == 0) for n in range(30)]
    gain = f1_gain(outcomes, outcomes)
    assert (gain.low, gain.value, gain.high) == (0, 0, 0)
