"""What an agent in its own server says that it spent."""

import csv
import io
import json
from contextlib import ExitStack

import pytest

from tests.orchestrator.agents.test_plugged_in_agent import STOP, RawAgent, action, call, sends
from tests.support import authored
from tests.support.authored import NO_MODEL, SCRIPTED
from vitascope._core.usage import known_cost
from vitascope.v1 import trajectory_pb2 as pb

TOKENS = {"input_tokens": 900, "output_tokens": 50}


@pytest.fixture
def serve():
    with ExitStack() as stack:

        def start(*scripts):
            agent = RawAgent(scripts)
            stack.callback(agent.server.stop, 0)
            return agent.url

        yield start


@pytest.fixture
def play(serve, harness):
    async def play(*scripts, **settings):
        agent = {"kind": serve(*scripts)}
        return await harness.play(
            authored.task(), agent=agent, user=SCRIPTED, judge=NO_MODEL, **settings
        )

    return play


def spends(*usages):
    return sends(*(action(text="Sorry, no.", usage=usage) for usage in usages), STOP)


def loops(usage, sent):
    def agent(requests, context):
        for _ in requests:
            sent.append(usage)
            yield action(calls=[call("search_restaurants")], usage=usage)

    return agent


@pytest.mark.anyio
@pytest.mark.parametrize(
    ("usages", "cost"),
    [
        ([TOKENS], None),
        ([{"requests": 1}], None),
        ([TOKENS | {"cost_usd": 0.5}, TOKENS], None),
        ([TOKENS | {"cost_usd": 0}], 0),
        ([{"cost_usd": 0.5}, None], 0.5),
    ],
)
async def test_tokens_with_no_cost_are_unknown_and_a_stated_zero_is_not(
    play, harness, usages, cost
):
    (trial,) = await play(spends(*usages))
    report = await harness.report("test")
    assert known_cost(trial.usage.agent) == known_cost(report.usage.agent) == cost
    assert known_cost(report.usage.user) == 0


@pytest.mark.anyio
async def test_the_limit_holds_for_what_it_reports(play, harness):
    sent = []
    scripts = spends({"cost_usd": 0.001}), loops({"cost_usd": 0.125}, sent)
    trials = await play(*scripts, num_trials=9, max_concurrency=9, max_cost_usd=1)
    last = harness.progress[-1]
    assert last.reached_max_cost and len(sent) == 8
    assert last.usage.agent.cost_usd == pytest.approx(1.001)
    assert {trial.verdict for trial in trials[1:]} == {pb.VERDICT_INVALID}


@pytest.mark.anyio
async def test_tokens_with_no_cost_stop_a_run_that_has_a_limit(play, harness):
    sent = []
    trials = await play(loops(TOKENS, sent), num_trials=3, max_cost_usd=1)
    assert "the agent reported tokens or a reply with no cost" in harness.progress[-1].failure
    assert len(sent) == 1 and {trial.verdict for trial in trials} == {pb.VERDICT_INVALID}
    assert trials[0].usage.agent.input_tokens == 900


@pytest.mark.slow
def test_every_output_says_that_the_cost_is_unknown(serve, cli, tmp_path):
    (tmp_path / "dinner.json").write_text(json.dumps([authored.task()]))
    url = serve(spends(TOKENS))
    done = cli("run", "dinner.json", "--agent", url, "--name", "a", "--csv-output", "runs.csv")
    assert "unknown" in done.stdout
    (row,) = csv.DictReader(io.StringIO((tmp_path / "runs.csv").read_text()))
    assert (row["total_agent_cost"], float(row["total_user_cost"])) == ("", 0)
    report = cli.json("report", "a")
    assert (report["cost_usd"], report["usage"]["user"]["cost_usd"]) == (None, 0)
    assert cli.trials("a")[0]["usage"]["agent"]["cost_usd"] is None
    (row,) = csv.DictReader(io.StringIO(cli("export", "a", "--format", "csv").stdout))
    assert row["agent_cost_usd"] == ""
    (played,) = json.loads(cli("export", "a", "--format", "vitabench").stdout)["simulations"]
    assert (played["agent_cost"], played["user_cost"]) == (None, 0)
    assert played["messages"][-1]["cost"] is None
