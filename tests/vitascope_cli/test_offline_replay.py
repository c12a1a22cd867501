"""`replay RUN`, and `compare` by signal group."""

import json
import sqlite3
from contextlib import closing

import pytest

from tests.support import logs
from tests.support.log_repeater import repeater
from tests.support.processes import MODELS
from tests.support.shared import SHARED, needs_shared
from tests.support.stub_model import Http, calls, in_order, in_turn, says
from vitascope._core.splits import group_of, split_of
from vitascope._formats.reading import read_logs
from vitascope._io.certificates import write_certificate
from vitascope.v1.diagnosis_pb2 import Certificate
from vitascope.v1.orchestrator_pb2 import Run
from vitascope.v1.reference_pb2 import SPLIT_EVALUATION

REPLAY = "replay", "log", "--agent-llm", "agent", "--name", "new"
GATE = "--gate-signals", "claim_support", "--max-rise", "90%"


def conversation(number):
    log = logs.chat(f"c{number}", f"Where is order 7? I am customer {number}.")
    log["messages"] += [logs.says("user", "Thanks."), logs.says("assistant", "You are welcome.")]
    return log


@pytest.fixture
def imported(cli, stub, tmp_path):
    def importing(*records):
        file = logs.write(tmp_path, "log.jsonl", *records)
        cli("import", file, "--name", "log")
        trials = list(read_logs([file]).submission.imported)
        stub.models["agent"] = repeater(trials)
        return trials

    return importing


def changes(found):
    """The signals that moved, with their groups."""
    return {
        (group["location"], group["concern"], signal["id"]): signal["difference"]
        for group in found["signal_groups"]
        for signal in group["signals"]
        if signal["difference"]
    }


def test_the_agent_gets_the_logs_prompt_tools_words_and_results(cli, stub, imported):
    imported(conversation(1))
    found = cli.json(*REPLAY)
    last = stub.requests["agent"][-1]
    assert last["tools"] == logs.TOOLS
    assert [m["content"] for m in last["messages"]] == [
        m["content"] for m in conversation(1)["messages"][:-1]
    ]
    assert any(group["tasks"] for group in found["signal_groups"]) and not changes(found)
    assert found["candidate"]["replayed_log"]["calls_not_in_log"] == 0
    assert cli.json("compare", "log", "new") == found
    assert cli.trials("new")[0]["verdict"] == "ungraded"


def test_a_replays_rollouts_have_the_prompt_that_the_agent_got(cli, stub, imported):
    imported(conversation(1))
    cli(*REPLAY)
    cli("rewards", "new", "-o", "groups.jsonl")
    (rollout,) = json.loads((cli.folder / "groups.jsonl").read_text())["rollouts"]
    assert rollout["messages"][0] == stub.requests["agent"][-1]["messages"][0]


def test_a_replayed_trial_is_found_by_its_number_when_earlier_ones_were_left_out(cli, imported):
    silent = conversation(1) | {"messages": [logs.says("assistant", "Anyone there?")]}
    imported(silent, conversation(1))
    cli(*REPLAY)
    assert cli.json("explain", "new", "c1") == cli.json("explain", "new", "c1", 1)
    assert "no trial 0" in cli("explain", "new", "c1", 0, status=2).stderr


def test_calls_that_the_log_lacks_are_counted_and_not_held_against_the_agent(cli, stub, imported):
    bare = conversation(1)
    del bare["tools"]
    imported(bare)
    strays = [("get_order", {"order_id": "7", "detail": True})] * 12
    stub.models["agent"] = in_turn(calls(*strays), says("I cannot see it."), says("Goodbye."))
    found = cli.json(*REPLAY)
    last = stub.requests["agent"][-1]
    assert last["tools"][0]["function"]["parameters"]["required"] == ["order_id"]
    assert "not in the log" in last["messages"][3]["content"]
    assert found["candidate"]["replayed_log"]["calls_not_in_log"] == 12
    assert cli.trials("new")[0]["termination"] == "user_stop" and not changes(found)


def test_planted_faults_show_in_their_groups_and_fail_the_gate(cli, stub, imported):
    imported(*map(conversation, range(8)))
    stub.models["agent"] = in_turn(
        calls(("find_parcel", {})), says("您的订单已经在路上了，请耐心等待。"), says("Goodbye.")
    )
    found = cli.json(*REPLAY, "--gate-signals", "unknown_tool", "--max-rise", "5%", status=1)
    assert changes(found) == {
        ("tool", "reliability", "unknown_tool"): 1,
        ("response", "relevance", "language_mismatch"): 1,
    }
    assert "Tool / reliability" in cli("compare", "log", "new").stdout


def test_a_split_keeps_to_its_queries_and_a_replay_resumes(cli, stub, imported):
    trials = imported(*map(conversation, range(12)))
    for trial in trials:
        trial.imported = True
    held_out = {t.task.id for t in trials if split_of(group_of(t)) == SPLIT_EVALUATION}
    assert 1 < len(held_out) < 12
    stub.models["agent"] = in_order(Http(401), stub.models["agent"])
    arguments = *REPLAY, "--split", "evaluation", "--max-concurrency", 1
    assert "--name new" in cli(*arguments, status=3).stderr
    asked = len(stub.requests["agent"])
    cli(*arguments)
    assert len(stub.requests["agent"]) == asked + 3
    assert {trial["task_id"] for trial in cli.trials("new")} == held_out


@pytest.mark.slow
def test_model_signals_are_judged_alike_and_gate_only_with_a_certificate(
    cli, stub, imported, tmp_path
):
    def judge(request):
        if "rubric" in json.dumps(request["messages"]) and len(request["messages"]) == 1:
            return says(f"Rubric {len(stub.requests['judge'])}")
        units = [{"step": n, "quote": "", "reason": "Fine.", "passed": True} for n in (2, 4)]
        return says(json.dumps({"claim_support": units}))

    imported(*map(conversation, range(4)))
    stub.models["judge"] = judge
    judged = "--signals", "claim_support", "--evaluator-llm", "judge", "--interface", "static"
    cli("diagnose", "log", *judged)
    assert "no certificate" in cli(*REPLAY, *GATE, status=2).stderr
    assert not stub.requests["agent"]
    found = cli.json(*REPLAY, *GATE, "--allow-uncalibrated")
    assert (found["gate"], found["signals_judged_differently"]) == ("pass", [])
    cli("compare", "log", "new", *GATE, status=2)
    write_certificate(tmp_path / "held", Certificate(signal=stored_signal(tmp_path)))
    cli("compare", "log", "new", *GATE, "--certificates", "held")


@pytest.mark.slow
def test_a_judge_is_not_started_past_the_limit_on_cost(cli, stub, imported, tmp_path):
    prices = {"prompt_price": 1, "completion_price": 1}
    stub.write_config(tmp_path / "models.yaml", cost_1m_token_dollar=prices)
    imported(conversation(1))
    units = [{"step": n, "quote": "", "reason": "Fine.", "passed": True} for n in (2, 4)]
    stub.models["judge"] = in_order(says(json.dumps({"claim_support": units})))
    cli("diagnose", "log", "--signals", "claim_support", "--evaluator-llm", "judge")
    stub.models["agent"] = in_turn(says("Let me see."), says("Goodbye."))
    stub.requests["judge"].clear()
    assert "--max-cost" in cli(*REPLAY, "--max-cost", 0.0005, status=3).stderr
    assert len(stub.requests["agent"]) == 2 and not stub.requests["judge"]


def stored_signal(folder):
    with closing(sqlite3.connect(folder / ".vitascope" / "store.db")) as store:
        (run,) = store.execute("select run from runs where name = 'log'").fetchone()
    return Run.FromString(run).signals[-1]


def test_a_played_run_is_replayed_in_its_own_worlds(cli, stub):
    cli("run", "tasks.json", *MODELS, "--name", "a")
    found = cli.json("replay", "a", "--agent-llm", "other-agent")
    assert (found["difference"], found["differences"]) == (-1, [])
    assert found["candidate"]["replayed_log"] is None


def test_what_cannot_be_replayed_is_refused_with_the_cause(cli, imported):
    imported(conversation(1))
    for flags, cause in [
        ((), "--agent or --agent-llm"),
        (("--agent", "example", "--num-trials", 2), "replayed once"),
        (("--agent", "example", "--name", "log"), "--name"),
        (("--from-step", 1), "go with a TASK"),
        (("c1",), "With no TASK"),
        (("--gate-signals", "unknown_tool"), "--max-rise"),
        (("--agent", "example", "--gate-signals", "unknown_tol", "--max-rise", 0), "unknown_tool"),
    ]:
        assert cause in cli("replay", "log", *flags, status=2).stderr


@pytest.mark.slow
@needs_shared
def test_an_agent_that_repeats_real_logs_changes_nothing(cli, stub):
    file = SHARED / "reference" / "tau-bench-airline" / "gpt-4o-airline.json.gz"
    cli("import", file, "--name", "log")
    stub.models["agent"] = repeater(read_logs([file]).submission.imported)
    found = cli.json(*REPLAY, "--split", "evaluation")
    assert any(group["base"] for group in found["signal_groups"]) and not changes(found)
    assert found["candidate"]["replayed_log"]["calls_not_in_log"] == 0


@pytest.mark.slow
def test_workers_replay_a_log(cli, stub, tmp_path, postgres_url):
    file = logs.write(tmp_path, "log.jsonl", conversation(1))
    stub.models["agent"] = repeater(list(read_logs([file]).submission.imported))
    store = "--store", postgres_url
    with cli.serving("all", *store) as server, cli.working(*store):
        cli.env["VITASCOPE_SERVER"] = server.address
        cli("import", file, "--name", "log")
        cli(*REPLAY, timeout=60)
        assert [trial["verdict"] for trial in cli.trials("new")] == ["ungraded"]
