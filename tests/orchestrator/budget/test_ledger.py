"""The ledger's decisions, over simulated trials whose replies come back in any order."""

import random

import pytest
from hypothesis import given
from hypothesis import strategies as st

from orchestrator.budget.ledger import Ledger


def simulate(limit, trials, at_once, seed=0, ceiling=None):
    """A trial is its requests' costs. Gives the ledger, those finished and the most at once."""
    ledger, left, running = Ledger(limit), list(enumerate(trials)), {}
    finished, most, generator = [], 0, random.Random(seed)
    while True:
        while left and len(running) < at_once and ledger.admits(len(running), simulates=True):
            number, costs = left.pop(0)
            running[str(number)] = list(costs)
            ledger.open(str(number))
        for key in running:
            if ledger.entries[key].state == "idle":
                ledger.ask(key, "agent", running[key][0] if ceiling is None else ceiling)
        for key in [key for key in running if ledger.answer(key) is False]:
            del running[key]
            ledger.close(key, was_refused=True)
        if not running:
            return ledger, finished, most
        sending = [key for key in running if ledger.answer(key)]
        assert sending, "every trial waits for another"
        most, key = max(most, len(sending)), generator.choice(sending)
        ledger.settle(key, ledger.entries[key].spent + running[key].pop(0))
        if not running[key]:
            del running[key]
            finished.append(int(key))
            ledger.close(key, is_sample=True)


@given(
    trials=st.lists(st.lists(st.integers(1, 50), min_size=1, max_size=12), max_size=20),
    limit=st.integers(1, 1500),
    at_once=st.integers(1, 20),
    seed=st.integers(0, 9),
)
def test_only_the_last_request_passes_the_limit(trials, limit, at_once, seed):
    ledger, finished, _ = simulate(limit, trials, at_once, seed)
    assert ledger.spent < limit + 50
    assert ledger.has_refused or ledger.spent == sum(sum(trials[n]) for n in finished)


@pytest.mark.parametrize("dear", [1, 10, 60, 500])
def test_requests_that_have_no_ceiling_and_turn_dear_pass_it_by_one(dear):
    ledger, _, _ = simulate(100, [[0.01]] + [[dear] * 300] * 30, at_once=30, ceiling=0)
    assert 100 <= ledger.spent < 100.1 + dear


def test_trials_of_one_cost_fill_the_limit_and_none_is_cut_off():
    ledger, finished, _ = simulate(1005, [[1] * 10] * 200, at_once=64)
    assert (len(finished), ledger.spent, ledger.has_refused) == (100, 1000, False)


def test_short_money_finishes_the_oldest_trials():
    """Shared out evenly, it would finish none of the eight that are started."""
    _, finished, _ = simulate(200, [[1]] + [[1] * 40] * 20, at_once=20)
    assert len(finished) >= 3 and sorted(finished) == list(range(len(finished)))


def test_a_distant_limit_holds_nothing_back():
    _, finished, most = simulate(10**6, [[1] * 10] * 200, at_once=50)
    assert (len(finished), most) == (200, 50)
