import pytest
from hypothesis import given
from hypothesis import strategies as st

from orchestrator.budget import Budget
from tests.support.processes import MODELS
from vitascope._errors import InputError
from vitascope._usage import all_roles
from vitascope.v1.orchestrator_pb2 import Trial
from vitascope.v1.trajectory_pb2 import TERMINATION_USER_STOP


@given(cost=st.integers(1, 20), limit=st.integers(20, 2000), at_once=st.integers(1, 200))
def test_trials_of_one_cost_fill_the_limit_and_never_pass_it(cost, limit, at_once):
    trial = Trial(
        attempts=1, termination=TERMINATION_USER_STOP, usage={"agent": {"cost_usd": cost}}
    )
    budget, spent, running = Budget(limit, []), 0, 0
    while True:
        while running < at_once and budget.admits(spent, running):
            running += 1
        if not running:
            break
        running, spent = running - 1, spent + cost
        budget.learn_from(trial)
    assert limit - cost < spent <= limit


@pytest.mark.anyio
async def test_a_run_stops_under_its_limit_and_goes_on_under_a_higher_one(priced, harness, stub):
    for limit in (0.5, 0.5, 1):
        await harness.play(num_trials=20, max_concurrency=20, max_cost_usd=limit)
        last = harness.progress[-1]
        spent = all_roles(last.usage).cost_usd
        assert last.reached_max_cost and not last.failure
        assert limit - spent / last.counts.passed < spent <= limit
        assert spent * 100 == pytest.approx(len(stub.heads))
    await harness.play(num_trials=20, max_concurrency=20)
    assert (harness.progress[-1].counts.passed, harness.progress[-1].reached_max_cost) == (
        20,
        False,
    )


@pytest.mark.anyio
async def test_a_limit_needs_prices(harness):
    with pytest.raises(InputError, match="needs a price for the model of the agent and the user"):
        await harness.play(max_cost_usd=1)
    assert await harness.runs() == []


def test_the_command_says_that_the_limit_stopped_it(priced, cli):
    done = cli("run", "tasks.json", *MODELS, "--max-cost", 0.15, status=3)
    assert "would pass --max-cost" in done.stderr
    assert "1 of 2 trials have no result" in done.stderr
