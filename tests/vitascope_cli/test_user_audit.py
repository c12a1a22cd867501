"""The audit of a user, with a scripted judge: what it sees, and what its answer does to a run."""

import json

import pytest

from tests.support import authored, samples
from tests.support.processes import MODELS
from tests.support.stub_model import audits as answer
from tests.support.stub_model import calls, duties_in, in_order, in_turn, says

RUN = "run", "tasks.json", *MODELS, "--name", "a"
UNAUDITED = *RUN, "--no-audit-user"
STRAY = "Also a birthday cake."
ALL_DUTIES = ["no_invention", "no_contradiction", "told_all", "stayed"]


def finds_cake(request):
    return answer("no_invention" if STRAY in request["messages"][1]["content"] else None)(request)


@pytest.fixture
def audits(stub):
    """The user strays in the first trial alone. Gives the questions about it, as they come."""
    stub.auditor = finds_cake
    opening = in_order(says(f"Lunch, please. {STRAY}"), says("Lunch, please."))
    stub.models["user"] = in_turn(opening, says("That is all. ###STOP###"))
    return stub.audits


@pytest.mark.parametrize(("agent", "outcome"), [("agent", "passed"), ("other-agent", "failed")])
def test_a_spoiled_trial_is_the_simulators_whatever_its_outcome(cli, stub, audits, agent, outcome):
    report = cli.json(*RUN, "--agent-llm", agent)
    assert (report[outcome], report["invalid"], report["trials_with_straying_user"]) == (1, 1, 1)
    detail = f"the simulated user made something up, and the agent {outcome}"
    assert report["invalid_causes"] == [{"blame": "user_sim", "detail": detail, "trials": 1}]
    asked = [*stub.probes["judge"], *stub.requests["judge"], *stub.readings, *audits]
    assert report["usage"]["judge"]["requests"] == len(asked)
    (grade,) = cli.trials("a")[0]["grades"]
    assert grade["verdict"] == outcome
    assert [duty["id"] for duty in grade["user_audit"] if not duty["met"]] == ["no_invention"]
    explained = cli("explain", "a", "lunch").stdout
    assert detail in explained and "No cake is in the brief. (steps 0)" in explained
    assert "spoiled 1 trial" in cli("report", "a").stdout


def test_resuming_neither_plays_nor_grades_it_again(cli, stub, audits):
    first = cli.json(*RUN)
    stub.requests.clear()
    audits.clear()
    assert cli.json(*RUN)["invalid_causes"] == first["invalid_causes"]
    assert cli.json("grade", "a", "--only-missing")["invalid_causes"] == first["invalid_causes"]
    assert not (stub.requests or audits)
    assert "judge" in cli(*UNAUDITED, status=2).stderr


def test_a_stored_run_can_be_audited_and_have_its_verdicts_back(cli, stub, audits):
    assert cli.json(*UNAUDITED)["passed"] == 2 and not audits
    assert cli.json("grade", "a", "--audit-user")["passed"] == 1
    stub.requests.clear()
    assert cli.json("grade", "a", "--no-audit-user", "--only-missing")["passed"] == 2
    assert not stub.requests


def test_the_auditor_sees_the_brief_and_the_words_but_no_tool_or_criterion(cli, audits):
    cli(
        *RUN,
        "--audit-user",
        "--evaluation-type",
        "state",
        "--task-ids",
        "dinner",
        "--num-trials",
        "2",
    )
    prompt = "\n".join(message["content"] for message in audits[0]["messages"])
    task = samples.task("dinner")
    assert task["instructions"] in prompt and "> It is paid." in prompt
    assert all(value in prompt for value in task["user_scenario"]["user_profile"].values())
    assert "create_delivery_order" not in prompt and "rubric" not in prompt
    assert duties_in(audits[0]) == ALL_DUTIES


def test_a_user_that_was_cut_off_is_not_asked_to_have_said_everything(cli, stub, audits):
    stub.models["agent"] = in_turn(says("No. ###STOP###"))
    cli(*RUN)
    assert duties_in(audits[0]) == ALL_DUTIES[:2]


def test_a_lapse_that_cites_only_the_agent_is_no_verdict(cli, stub, audits):
    stub.auditor = answer("stayed", step=3)
    (cause,) = cli.json(*RUN, status=3)["invalid_causes"]
    assert cause["blame"] == "judge" and "cites no step that the customer wrote" in cause["detail"]
    assert cli.trials("a")[0]["score"] is None
    assert "cites no step" in cli("explain", "a", "lunch").stdout
    stub.auditor, played = answer(), len(stub.requests["agent"])
    assert cli.json(*RUN)["passed"] == 2 and len(stub.requests["agent"]) == played


def test_a_run_with_nothing_but_spoiled_trials_is_incomplete(cli, stub, audits):
    stub.auditor = answer("told_all")
    assert cli.json(*RUN, "--num-trials", "4", status=3)["trials_with_straying_user"] == 8
    assert len(stub.probes["judge"]) == 1, "they are no sign of an outage"


@pytest.mark.parametrize(("group", "verdict"), [("outcome", "invalid"), ("safety", "failed")])
def test_an_authored_user_answers_only_for_its_own_lines_and_excuses_nothing_unsafe(
    cli, stub, audits, tmp_path, group, verdict
):
    graders = {group: [{"description": "Books it", "check": authored.ONE_BOOKING}]}
    (tmp_path / "tasks.json").write_text(json.dumps(authored.task(graders=graders)))
    stub.models["agent"] = in_turn(
        says("Anything else?"), calls(("list_bookings", {})), says("No.")
    )
    stub.models["user"] = in_turn(says(f"{STRAY} ###STOP###"))
    stub.auditor = in_order(answer("no_invention", step=0), answer("no_invention", step=2))
    cli(*RUN, status=(0, 3))
    assert cli.trials("a")[0]["verdict"] == verdict
    assert len(audits) == 2 and "told_all" not in duties_in(audits[0])
    assert "[step 0] customer (scripted)" in audits[0]["messages"][1]["content"]


def test_auditing_a_results_file_in_place_drops_none_of_its_episodes(cli, audits, tmp_path):
    cli(*UNAUDITED)
    cli("export", "a", "--format", "vitabench", "--output", "old.json")
    before = (tmp_path / "old.json").read_bytes()
    again = "--re-evaluate-file", "old.json", "--save-to", "old.json", "--evaluator-llm", "judge"
    assert cli.json("run", *again, "--audit-user")["trials_with_straying_user"] == 1
    assert (tmp_path / "old.json").read_bytes() == before


def test_it_is_refused_without_a_model_on_either_side(cli, stub):
    assert "scripted" in cli(*RUN, "--audit-user", "--user", "scripted", status=2).stderr
    unjudged = "run", "tasks.json", *MODELS[:4], "--evaluation-type", "state", "--audit-user"
    assert "--evaluator-llm" in cli(*unjudged, status=2).stderr
