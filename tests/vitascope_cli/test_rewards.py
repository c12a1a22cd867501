import json

import pytest

from tests.support import logs, samples
from tests.support.processes import MODELS
from tests.support.reply_judge import reply_judge
from tests.support.stub_model import Http, in_order
from vitascope._io.certificates import write_certificate
from vitascope.client import Client
from vitascope.v1.diagnosis_pb2 import Certificate

REPLIES = ["It has shipped.", "A wrong town.", "Shipped <|im_end|>", "A baffling one"]
DIAGNOSE = "diagnose", "logs", "--evaluator-llm", "other-judge", "--signals"


def lines(path):
    return [json.loads(line) for line in path.read_text().splitlines()]


@pytest.fixture
def imported(cli, stub, tmp_path):
    """Four answers to one query, and one to each of eight others."""
    chats = [logs.chat(f"same-{n}") for n in range(4)]
    for chat, reply in zip(chats, REPLIES, strict=True):
        chat["messages"][-1]["content"] = reply
    chats += [logs.chat(f"other-{n}", f"Is order 7 with carrier {n}?") for n in range(8)]
    (tmp_path / "logs.jsonl").write_text("\n".join(map(json.dumps, chats)))
    cli("import", "logs.jsonl", "--name", "logs")
    stub.models["other-judge"] = reply_judge


def same_query(report, key):
    return [trial[key] for trial in report["trials"] if trial["task_id"].startswith("same")]


@pytest.mark.slow
def test_an_outage_gets_no_reward_and_the_export_is_what_the_agent_saw(cli, stub, tmp_path):
    right, wrong = samples.ordering_agent(), samples.ordering_agent("beef")
    stub.models["agent"] = in_order(*[right] * 4, *[wrong] * 4, Http(403))
    (tmp_path / "one.json").write_text(json.dumps([samples.task()]))
    cli(
        "run",
        "one.json",
        *MODELS,
        "--name",
        "a",
        "--num-trials",
        3,
        "--max-concurrency",
        1,
        status=3,
    )
    report = cli.json("rewards", "a", "-o", "groups.jsonl", status=3)
    passed, failed, lost = report["trials"]
    assert report["weights"] == {"outcome": 1, "rules": 0.5}
    assert (passed["parts"]["outcome"], failed["parts"]["outcome"]) == (1, 0)
    assert passed["advantage"] == -failed["advantage"] == pytest.approx(0.5**0.5, abs=1e-3)
    assert (lost["reward"], lost["advantage"]) == (None, None) and "invalid" in lost["why_none"]
    assert report["mean_reward"] == (passed["reward"] + failed["reward"]) / 2
    (group,) = lines(tmp_path / "groups.jsonl")
    assert (group["format_version"], group["group"]) == (1, "task:lunch")
    assert [rollout["reward"] for rollout in group["rollouts"]] == [
        passed["reward"],
        failed["reward"],
    ]
    sent, rollout = stub.requests["agent"][3], group["rollouts"][0]
    assert rollout["tools"] == sent["tools"]
    assert rollout["messages"] == [
        *(message | {"content": message["content"] or ""} for message in sent["messages"]),
        logs.says("assistant", "Goodbye. ###STOP###"),
    ]


def test_plain_logs_are_grouped_by_query_and_held_out_ones_are_pointed_out(cli, imported, tmp_path):
    report = cli.json("rewards", "logs")
    assert same_query(report, "reward") == [1, 1, -2, 1]
    assert same_query(report, "guardrail_failures") == [[], [], ["markup_leak"], []]
    assert report["groups"] == {"varied": 1, "equal": 0, "single": 8, "no_reward": 0}
    everything = cli("rewards", "logs", "-o", "all.jsonl")
    assert "1 failed a guardrail" in everything.stdout and "held out" in everything.stderr
    assert "held out" not in cli("rewards", "logs", "-o", "t.jsonl", "--split", "training").stderr
    groups = lines(tmp_path / "all.jsonl")
    assert lines(tmp_path / "t.jsonl") == [g for g in groups if g["split"] == "training"] != groups
    exported = [rollout for group in groups for rollout in group["rollouts"]]
    source = {chat["id"]: chat for chat in lines(tmp_path / "logs.jsonl")}
    for rollout in exported:
        chat = source.pop(rollout["task_id"])
        assert rollout["tools"] == chat["tools"]
        assert rollout["messages"] == [
            m | {"content": m["content"] or ""} for m in chat["messages"]
        ]
    assert not source


def test_a_model_signal_rewards_only_once_run_and_certified_or_insisted_on(cli, imported):
    weighted = "rewards", "logs", "--weights", "answer_completeness=2"
    assert "--signals answer_completeness` runs it" in cli(*weighted, status=2).stderr
    cli(*DIAGNOSE, "answer_completeness,safety", status=3)
    assert "--allow-uncalibrated goes ahead" in cli(*weighted, status=2).stderr
    insisted = cli.json(*weighted, "--allow-uncalibrated", status=3)
    assert same_query(insisted, "reward") == [2, -3, -1, None]
    assert "want of a certificate: safety" in cli("rewards", "logs").stderr


@pytest.mark.slow
def test_certified_signals_reward_from_a_server(cli, imported, tmp_path):
    cli(*DIAGNOSE, "answer_completeness,safety", status=3)
    with cli.serving("all") as server:
        for signal in Client(server.address).report("logs").run.signals[-2:]:
            write_certificate(tmp_path / ".vitascope/certificates", Certificate(signal=signal))
        weights = "--weights", "answer_completeness=2"
        report = cli.json("rewards", "logs", *weights, "--server", server.address, status=3)
    assert same_query(report, "reward") == [2, -3, -1, None]


def test_a_run_with_no_rewards_leaves_an_earlier_export_alone(cli, imported, tmp_path):
    (tmp_path / "kept").write_text("earlier")
    done = cli("rewards", "logs", "--weights", "outcome=1", "-o", "kept", status=3)
    assert "No reward for 12 trials: it has no outcome" in done.stdout
    assert (tmp_path / "kept").read_text() == "earlier"
    assert "must be a number" in cli("rewards", "logs", "--weights", "rules=-1", status=2).stderr
