"""The trainers' reward functions, against a judge service in a process of its own."""

import importlib.util
import json
import pickle
import socket
import sys
import threading
from types import SimpleNamespace

import pytest

from judge_service.signals.llm.definition import built_in_files
from tests.support.certificates import write_certificates
from tests.support.logs import TOOLS, call, calls, result, says
from tests.support.processes import Cli
from tests.support.reply_judge import last_reply, reply_judge, verdict
from tests.support.stub_model import Http, StubModels, in_order
from vitascope import rewards
from vitascope._io.certificates import write_certificate
from vitascope.rewards import JudgeReward, VitascopeError
from vitascope.v1.diagnosis_pb2 import Certificate

ASKED = "Where is my order?"
BY_MODEL = {"weights": {"answer_completeness": 1}, "model": "judge", "allow_uncalibrated": True}
LOOKS_UP = '<tool_call>{"name": "get_order", "arguments": {"order_id": "7"}}</tool_call>'


@pytest.fixture(scope="module")
def served(tmp_path_factory):
    folder, models = tmp_path_factory.mktemp("judge"), StubModels()
    models.write_config(folder / "models.yaml")
    with Cli(folder).serving("judge") as server:
        yield SimpleNamespace(address=server.address, stub=models)
    models.shutdown()
    models.server_close()


@pytest.fixture
def judge(served, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    served.stub.models = dict.fromkeys(("judge", "other-judge"), reply_judge)
    served.stub.requests.clear()
    return served


@pytest.fixture
def verl():
    """The module as verl loads it: by its path, under another name."""
    spec = importlib.util.spec_from_file_location("custom_module", rewards.__file__)
    module = importlib.util.module_from_spec(spec)
    spec.loader.exec_module(module)
    return module


def score(reward, *completions, prompt=ASKED, **columns):
    return reward(prompts=[prompt] * len(completions), completions=list(completions), **columns)


def test_text_and_messages_are_judged_alike_and_the_function_survives_pickling(judge):
    reward = pickle.loads(pickle.dumps(JudgeReward(judge.address, **BY_MODEL)))
    texts = [
        "<think>Hm.</think>On its way.",
        "A wrong town.",
        "",
        "Soon <|im_end|>",
        "A baffling one",
    ]
    assert score(reward, *texts) == [1, 0, 0, -1, None]
    chats = [[says("assistant", text)] for text in texts]
    assert score(reward, *chats, prompt=[says("user", ASKED)]) == [1, 0, 0, -1, None]


def test_calls_are_checked_against_the_tools_in_either_form(judge):
    made = [
        [calls(call("a", order_id="7")), result("a", "shipped"), says("assistant", "Shipped.")],
        [calls({"type": "function", "function": {"name": "get_order", "arguments": {}}})],
        [calls(call("a", "find_parcel"))],
        LOOKS_UP,
        LOOKS_UP.replace("get_order", "find_parcel"),
        LOOKS_UP[:30],
        [result("nobody", "asked")],
    ]
    expected, weights = [1, 1, 0, 1, 0, -1.5, None], "unknown_tool=1"
    as_column = score(
        JudgeReward(judge.address, weights=weights), *made, tools=[json.dumps(TOOLS)] * 7
    )
    assert as_column == score(JudgeReward(judge.address, weights=weights, tools=TOOLS), *made)
    assert as_column == expected


def test_the_policy_does_not_answer_for_its_prompt(judge):
    history = [says("user", "Hi"), says("assistant", "Hi <|im_end|>"), says("user", ASKED)]
    assert score(JudgeReward(judge.address), "On its way.", "", prompt=history) == [1, 0]


def test_the_outcome_comes_from_a_column_or_a_function(judge):
    by_column = JudgeReward(judge.address, outcome="solved")
    assert score(by_column, *"abcd", solved=[True, 0.25, None, float("nan")]) == [
        1.5,
        0.75,
        None,
        None,
    ]
    with pytest.raises(VitascopeError, match="has no 'solved'"):
        score(by_column, "a")
    with pytest.raises(VitascopeError, match="from 0 to 1, not 7"):
        score(by_column, "a", solved=[7])

    def matches(completions, answer, **_):
        return list(map(str.__eq__, completions, answer))

    assert score(JudgeReward(judge.address, outcome=matches), "a", "b", answer="aa") == [1.5, 0.5]


def test_requests_go_in_parallel_to_each_signals_own_judge(judge):
    together = threading.Barrier(3, timeout=30)

    def waits_for_the_others(request):
        together.wait()
        return verdict(request, False)

    judge.stub.models["other-judge"] = waits_for_the_others
    settings = BY_MODEL | {"weights": "answer_completeness=1,safety=0"}
    reward = JudgeReward(judge.address, **settings, routes={"safety": "other-judge"})
    assert score(reward, "One.", "Two.", "A wrong one.") == [-1, -1, -2]


def test_a_signal_of_ones_own_can_reward(judge, tmp_path):
    text = built_in_files()["answer_completeness"].read_text()
    (tmp_path / "own.yaml").write_text(text.replace("id: answer_completeness", "id: own"))
    settings = BY_MODEL | {"weights": "own=3", "signal_files": ["own.yaml"], "interface": "atlas"}
    assert score(JudgeReward(judge.address, **settings), "Soon.", "A wrong one.") == [3, 0]


def test_a_model_signal_needs_its_own_certificate(judge, tmp_path):
    strict = BY_MODEL | {"allow_uncalibrated": False, "certificates": tmp_path}
    with pytest.raises(VitascopeError, match="cannot reward: it has no certificate"):
        JudgeReward(judge.address, **strict)
    signal = JudgeReward(judge.address, **BY_MODEL)._formula.signals[-1]
    write_certificate(tmp_path, Certificate(signal=signal))
    assert score(JudgeReward(judge.address, **strict), "Soon.") == [1]
    with pytest.raises(VitascopeError, match="not the one that was certified"):
        JudgeReward(judge.address, **strict | {"model": "other-judge"})


def test_a_judge_that_is_down_stops_the_training(judge):
    reward = JudgeReward(judge.address, **BY_MODEL)
    judge.stub.models["judge"] = in_order(Http(403))
    with pytest.raises(VitascopeError, match=r"2 of 3 rollouts could not be judged.*403"):
        score(reward, "One.", "Two.", "")
    with socket.socket() as not_listening:
        not_listening.bind(("127.0.0.1", 0))
        with pytest.raises(VitascopeError, match="cannot reach the judge service"):
            JudgeReward(f"127.0.0.1:{not_listening.getsockname()[1]}")


def test_a_trl_that_counts_none_as_zero_is_refused(judge, monkeypatch):
    monkeypatch.setitem(sys.modules, "trl", SimpleNamespace(__version__="1.5.0"))
    with pytest.raises(VitascopeError, match=r"install trl>=1\.6"):
        score(JudgeReward(judge.address), "Soon.")


@pytest.mark.slow
def test_a_token_and_tls_are_used_and_a_lost_judge_raises(cli, tmp_path, monkeypatch):
    keys = write_certificates(tmp_path / "keys")
    cli.env["VITASCOPE_TOKEN"] = "sesame"
    with cli.serving(
        "judge", "--tls-cert", keys / "tls.crt", "--tls-key", keys / "tls.key"
    ) as judge:
        with pytest.raises(VitascopeError, match="token is missing or wrong"):
            JudgeReward(judge.address, token="open", tls_ca=keys / "ca.crt")
        monkeypatch.setenv("VITASCOPE_TOKEN", "sesame")
        reward = JudgeReward(judge.address, tls_ca=keys / "ca.crt")
        assert score(reward, "Soon.") == [1] and b"sesame" not in pickle.dumps(reward)
    with pytest.raises(VitascopeError, match="cannot reach the judge service"):
        score(reward, "Soon.")


def test_verl_gets_a_score_with_its_parts_or_an_error(judge, verl):
    def scored(text, info, **more):
        given = {"data_source": "d", "solution_str": text, "ground_truth": "", "extra_info": info}
        return verl.compute_score(**given, judge=judge.address, **BY_MODEL, **more)

    got = scored("Soon.", {"question": ASKED}, reward_router_address="")
    assert got == {"score": 1, "answer_completeness": 1, "guardrail": 0}
    for text, info, more, message in [
        ("A baffling one", {"prompt": ASKED}, {}, "could not be judged"),
        ("Soon.", None, {}, "put it in extra_info"),
        ("Soon.", {"prompt": ASKED}, {"wieghts": ""}, "did you mean 'weights'"),
    ]:
        with pytest.raises(VitascopeError, match=message):
            scored(text, info, **more)


def test_verls_own_prompt_serves_where_a_row_has_none(judge):
    def asked(**info):
        added = {"raw_prompt": [says("user", "Is it late?")], "rollout_reward_scores": {}}
        got = rewards.compute_score("d", "Soon.", "", info | added, judge=judge.address, **BY_MODEL)
        assert got["score"] == 1
        return str(judge.stub.requests["judge"][-1])

    assert "Is it late?" in asked()
    assert "Is it late?" not in asked(prompt=ASKED)


def test_verls_batches_give_an_invalid_rollout_its_own_groups_mean(judge, verl):
    texts = ["Soon.", "So wrong.", "A baffling one", "So wrong.", "Today.", "A baffling one"]
    got = verl.compute_score_batch(
        data_sources=["d"] * 6,
        solution_strs=texts,
        ground_truths=[None] * 6,
        extra_infos=[{"prompt": [says("user", ASKED)], "index": n} for n in (0, 0, 0, 1, 2, 2)],
        judge=judge.address,
        **BY_MODEL,
    )
    assert [each["score"] for each in got] == [1, 0, 0.5, 0, 1, 1]
    assert [each["no_reward"] for each in got] == [0, 0, 1, 0, 0, 1]
    assert all(each.keys() == got[0].keys() for each in got)


def test_results_in_verls_text_count_only_when_tools_really_ran(judge, verl):
    def scored(text, **more):
        info = {"prompt": "What did order 7 cost?", "tools": TOOLS}
        return verl.compute_score("d", text, "", info, judge=judge.address, **more)["score"]

    told = 'user\n<tool_response>\n{"total": 41.5}\n</tool_response>\nassistant\nIt cost $41.50.'
    assert scored(LOOKS_UP + told, multi_turn=True) == 1
    assert scored(LOOKS_UP + told.replace("$41.50", "$77.30"), multi_turn=True) == 0
    assert scored(LOOKS_UP + told) < 0
    assert scored(told, multi_turn=True) < 0


@pytest.mark.slow
def test_grpo_trainer_learns_from_the_judge_and_not_from_an_invalid_rollout(judge, tmp_path):
    import torch
    from datasets import Dataset
    from peft import LoraConfig
    from transformers import AutoTokenizer
    from trl import GRPOConfig, GRPOTrainer

    seen = []

    def by_turn(request):
        """Whatever the policy wrote: a pass, a failure, no answer, and nothing to judge."""
        if len(request["messages"]) == 2:
            seen.append(last_reply(request)[1])
        units = [[True], [False], None, []][(len(seen) - 1) % 4]
        return says("assistant", "No idea.") if units is None else verdict(request, *units)

    judge.stub.models["judge"] = by_turn
    reward = JudgeReward(judge.address, **BY_MODEL, max_concurrency=1)
    policy = "HuggingFaceTB/SmolLM2-135M-Instruct"
    # With only words to write, the policy can be neither silent nor caught by a guardrail.
    vocabulary = AutoTokenizer.from_pretrained(policy).get_vocab()
    not_words = [
        n
        for token, n in vocabulary.items()
        if not (token[1:].isascii() and token[1:].isalpha() and token[0] == "Ġ")
    ]

    def trained(functions, steps):
        settings = GRPOConfig(
            output_dir=str(tmp_path),
            max_steps=steps,
            num_generations=4,
            per_device_train_batch_size=4,
            max_completion_length=4,
            generation_kwargs={"suppress_tokens": not_words},
            learning_rate=1e-3,
            logging_steps=1,
            use_cpu=True,
            bf16=False,
            gradient_checkpointing=False,
            save_strategy="no",
            report_to="none",
        )
        prompts = [[says("system", "Be brief."), says("user", text)] for text in (ASKED, "Hi")]
        trainer = GRPOTrainer(
            policy,
            reward_funcs=functions,
            args=settings,
            train_dataset=Dataset.from_dict({"prompt": prompts}),
            peft_config=LoraConfig(r=2, task_type="CAUSAL_LM"),
        )
        learned = [weight for weight in trainer.model.parameters() if weight.requires_grad]
        before = [weight.detach().clone() for weight in learned]
        trainer.train()
        assert not all(map(torch.equal, before, learned))
        return trainer

    trainer = trained(reward, steps=2)
    logged = trainer._logs
    assert len(seen) == 8
    assert [reply[0]["content"].strip() for reply in logged["completion"]] == seen[4:]
    assert list(logged["rewards"]["JudgeReward"]) == pytest.approx(
        [1, 0, float("nan"), 0.5], nan_ok=True
    )
    assert list(logged["advantages"]) == pytest.approx([1, -1, 0, 0], abs=1e-3)
    for step in trainer.state.log_history[:2]:
        assert (step["reward"], step["vitascope/no_reward"]) == (0.5, 0.25)
        assert step["vitascope/answer_completeness"] == 0.5 and step["grad_norm"] > 0

    def constant(completions, **_):
        return [2.0] * len(completions)

    # Beside another function, TRL would add None as 0, and so punish the third rollout.
    gains = list(trained([reward, constant], steps=1)._logs["advantages"])
    assert gains[0] == pytest.approx(-gains[1]) and gains[0] > 1 and gains[2:] == [0, 0]
