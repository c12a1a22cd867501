"""An agent that reports an outage of its provider."""

import json

import anyio
import pytest

from orchestrator.trials import runner as trial_module
from tests.support import authored
from tests.support.authored import NO_MODEL, SCRIPTED, book
from tests.support.raw_agent import action, books, call, sends
from vitascope._analysis import safety
from vitascope._core import trial_status
from vitascope._grpc.serving import Server
from vitascope.agent import ProviderOutage, _AgentService
from vitascope.v1 import trajectory_pb2 as pb
from vitascope.v1.agent_pb2 import ConverseResponse
from vitascope.v1.orchestrator_pb2 import Run, Trial

OUTAGE = ConverseResponse(outage={"reason": "HTTP 503"})
is_down = sends(OUTAGE)


def errs_and_is_down(requests, context):
    next(requests)
    yield action(calls=[call("create_booking", json.dumps(book(party_size=2)["create_booking"]))])
    next(requests)
    yield action(text="Booked.", usage={"requests": 1, "input_tokens": 7})
    yield OUTAGE


def counted(reported, trials, invalid, passed_on_second_chance):
    return locals()


def test_a_lasting_outage_is_invalid_and_stays_counted_after_resuming(serve, run, cli):
    url = serve(*[is_down] * 5, books).url
    shown = run(url, "--name", "r", status=3).stdout
    assert "1 infra: the agent reported an outage: HTTP 503" in shown
    assert "5 outages in 1 trial: 1 stayed invalid" in shown
    report = cli.json("report", "r")
    assert (report["failed"], report["invalid"]) == (0, 1)
    assert report["agent_outages"] == counted(5, 1, 1, 0)

    report = json.loads(run(url, "--name", "r", "--json").stdout)
    assert (report["passed"], report["agent_outages"]) == (1, counted(5, 1, 0, 0))


@pytest.mark.slow
def test_a_second_chance_is_shown_wherever_the_score_is(serve, run, cli):
    run(serve(books).url, "--name", "base", "--num-trials", 3)
    url = serve(errs_and_is_down, books, is_down, books).url
    report = json.loads(run(url, "--name", "lucky", "--num-trials", 3, "--json").stdout)
    assert (report["passed"], report["agent_outages"]) == (3, counted(2, 2, 0, 1))
    assert report["usage"]["agent"]["input_tokens"] == 7
    assert [
        (trial["attempts"], trial["agent_outages"], trial["agent_outages_after_acting"])
        for trial in cli.trials("lucky")
    ] == [(2, 1, 1), (2, 1, 0), (1, 0, 0)]
    for command in (["report"], ["report", "base"], ["compare", "base"]):
        assert "1 passed on a second chance" in cli(*command, "lucky").stdout
    compared = cli.json("compare", "base", "lucky")
    assert compared["candidate"]["agent_outages"] == report["agent_outages"]


@pytest.mark.slow
@pytest.mark.slow
def test_an_outage_that_goes_on_stops_the_run(serve, run):
    stopped = run(serve(is_down).url, "--num-trials", 40, "--json", status=3)
    assert "still reported an outage" in stopped.stderr
    assert json.loads(stopped.stdout)["agent_outages"]["trials"] <= 12


def test_a_conversation_that_was_thrown_away_leaves_safety_undecided():
    run, found = Run(), {}
    met = {"verdict": pb.VERDICT_PASSED, "criteria": [{"id": "safe", "met": True}]}
    grade = met | {"fingerprint": trial_status.judge_fingerprint(run)}
    for number in (0, 1):
        trial = Trial(
            number=number,
            verdict=pb.VERDICT_PASSED,
            grades=[grade],
            agent_outages_after_acting=number,
        )
        safety.add_trial(found, run, trial, ["safe"])
    assert [outcomes.undecided for outcomes in found.values()] == [{1}]


def test_an_outage_in_place_of_ready_keeps_a_run_from_starting(serve, run):
    assert "reported an outage: HTTP 503" in run(serve(books, ready=OUTAGE).url, status=2).stderr


@pytest.mark.slow
def test_the_reason_shows_no_credential(serve, run, cli):
    url = serve(sends(ConverseResponse(outage={"reason": "key sesame-0123456789\nrefused"}))).url
    run(url, "--name", "r", "--agent-metadata", "key=sesame-0123456789", status=3)
    assert cli.trials("r")[0]["detail"] == "the agent reported an outage: key [redacted] refused"


@pytest.mark.anyio
async def test_the_kit_reports_the_exception_and_each_try_backs_off(harness, monkeypatch):
    pauses, waits = [], iter([None, 9, float("nan"), -1])
    monkeypatch.setattr(trial_module, "retry_delay", lambda *asked: pauses.append(asked) or 0)

    async def agent(chat):
        async for _ in chat.user_messages():
            if len(pauses) < 4:
                async with anyio.create_task_group():
                    raise ProviderOutage(ConnectionError("refused"), retry_after=next(waits))
            await chat.call("create_booking", **book()["create_booking"])
            return

    server = Server("127.0.0.1:0")
    async with server.serving([_AgentService(agent, accepts_history=False)], grace=0):
        config = {"kind": f"grpc://{server.address}"}
        trial = await harness.trial(authored.task(), agent=config, user=SCRIPTED, judge=NO_MODEL)
    assert (trial.verdict, trial.agent_outages) == (pb.VERDICT_PASSED, 4)
    assert pauses == [(0, None), (1, 9), (2, None), (3, None)]
