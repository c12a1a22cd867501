"""The Python functions behind `labels`, `calibrate` and `distill`."""

import asyncio
import csv
import json
import signal
import subprocess
import sys
import threading
from concurrent.futures import ThreadPoolExecutor

import pytest

import vitascope
from judge_service import api
from tests.support import logs, shops
from tests.support.stub_model import Http
from tests.support.tiny_encoder import tiny_encoder
from vitascope.client import VitascopeError
from vitascope.v1.reference_pb2 import SPLIT_EVALUATION, SPLIT_TRAINING

SIGNALS = ["claim_support"]
TEACHERS = ["judge", "other-judge", "user"]


@pytest.fixture(autouse=True)
def _folder(stub, tmp_path, monkeypatch):
    stub.models = dict.fromkeys(TEACHERS, shops.judge)
    stub.write_config(tmp_path / "models.yaml")
    held_out = [shops.reference(n, n % 2 == 0, split=SPLIT_EVALUATION) for n in range(24)]
    shops.write(tmp_path / "gold.jsonl", held_out)
    monkeypatch.chdir(tmp_path)


@pytest.fixture
def client(tmp_path):
    """Its run `logs` has six conversations, and the even ones fail. Only it knows its models."""
    chats = [shops.log(n, shops.reply(n, *SIGNALS * (n % 2 == 0))) for n in range(6)]
    models = (tmp_path / "models.yaml").rename(tmp_path / "own.yaml")
    with vitascope.open("runs/s.db", models=models) as opened:
        opened.import_logs("logs", [logs.write(tmp_path, "logs.jsonl", *chats)])
        yield opened


def test_calibrate_returns_what_the_command_prints_even_in_a_running_loop(cli, stub, capfd):
    async def notebook():
        return api.calibrate(["gold.jsonl"], evaluator_llm="judge", progress=seen.append)

    seen = []
    result = asyncio.run(notebook())
    assert capfd.readouterr() == ("", "")
    assert (result["decision"], result["results"][0]["splits"]["evaluation"]["f1"]) == ("pass", 1)
    assert [(step.done, step.total) for step in seen] == [(n + 1, 24) for n in range(24)]
    assert cli.json("calibrate", "gold.jsonl", "--evaluator-llm", "judge") == result
    assert len(stub.requests["judge"]) == 24


def test_sampling_arguments_reach_the_judge_and_warnings_the_caller(stub):
    warnings = []
    api.calibrate(
        ["gold.jsonl"],
        signals=["claim_support", "typos"],
        evaluator_llm="judge",
        evaluator_llm_args={"temperature": 0.5},
        warn=warnings.append,
    )
    assert {request["temperature"] for request in stub.requests["judge"]} == {0.5}
    assert warnings == ["There are no gold labels for typos."]


def test_ctrl_c_keeps_the_answers_that_were_paid_for(stub):
    def judge(request):
        if shops.number_in(request) == 10 and not stopped.is_set():
            signal.pthread_kill(threading.main_thread().ident, signal.SIGINT)
            stopped.wait()
        return shops.judge(request)

    stub.models["judge"], stopped = judge, threading.Event()
    with pytest.raises(KeyboardInterrupt):
        api.calibrate(["gold.jsonl"], evaluator_llm="judge", max_concurrency=1)
    stopped.set()
    assert api.calibrate(["gold.jsonl"], evaluator_llm="judge")["decision"] == "pass"
    assert sorted(map(shops.number_in, stub.requests["judge"])) == sorted([*range(24), 10])


@pytest.mark.parametrize(
    ("arguments", "why"),
    [
        ({"tau": 0}, "tau: Input should be greater than 0"),
        ({"max_concurrency": 0}, "max_concurrency"),
        ({"interfaces": ["atlass"]}, r"interfaces\[0\]"),
        ({"signals": "typos"}, "signals"),
        ({"evaluator_llm_args": {"temprature": 1}}, "did you mean 'temperature'"),
        ({"evaluator_llm": "nobody"}, "unknown model 'nobody'"),
    ],
)
def test_a_wrong_argument_is_named(stub, arguments, why):
    with pytest.raises(VitascopeError, match=why):
        api.calibrate(["gold.jsonl"], **{"evaluator_llm": "judge"} | arguments)
    assert not stub.requests["judge"]


def test_an_exported_sheet_is_imported_again(client, tmp_path):
    exported = api.export_labels(client, "logs", signals=SIGNALS, size=4, output="s.csv")
    assert exported["signals"][0]["strata"]["unjudged"] == {"drawn": 4, "of": 6}
    with (tmp_path / exported["sheet"]).open(encoding="utf-8-sig", newline="") as sheet:
        answers = "".join(f"{row['id']},fail\n" for row in csv.DictReader(sheet))
    (tmp_path / "expert.csv").write_text(f"id,label\n{answers}")
    imported = api.import_labels(expert=["expert.csv"])
    assert (imported["references"], imported["disputes"]) == (exported["references"], None)
    assert (imported["signals"][0]["settled"], imported["signals"][0]["failing"]) == (4, 4)


def test_injected_faults_come_in_pairs(client, tmp_path):
    result = api.plant_labels(client, "logs", signals=["privacy"], output="injected.jsonl")
    lines = (tmp_path / result["references"]).read_text().splitlines()
    assert result["signals"][0]["pairs"] == 6
    assert [json.loads(line)["fails"] for line in lines] == [False, True] * 6


def test_teachers_come_from_the_clients_models_and_an_outage_loses_nothing(client, stub, tmp_path):
    def teach():
        given = {"signals": SIGNALS, "teachers": TEACHERS, "max_concurrency": 1}
        return api.teach_labels(client, "logs", output="taught.jsonl", **given)

    stub.models["user"] = lambda asked: (
        Http(401) if shops.number_in(asked) == 3 else shops.judge(asked)
    )
    with pytest.raises(VitascopeError, match="answers so far are kept"):
        teach()
    stub.models["user"] = shops.judge
    result = teach()
    assert (result["failing"], result["passing"], len(stub.requests["judge"])) == (3, 3, 6)
    assert (tmp_path / "runs" / "answers.db").is_file()


def test_distilling_a_run_needs_a_client():
    with pytest.raises(VitascopeError, match="needs a client"):
        api.distill(runs=["logs"], signals=SIGNALS, teachers=TEACHERS, output="student")


@pytest.mark.slow
def test_a_student_is_distilled_from_any_thread(tmp_path, capfd):
    training = [shops.reference(n, n % 2 == 0, split=SPLIT_TRAINING) for n in range(30, 42)]
    files = ["gold.jsonl", shops.write(tmp_path / "training.jsonl", training)]
    given = {"references": files, "base": tiny_encoder(tmp_path / "base"), "max_steps": 3}
    seen = []
    capfd.readouterr()
    with ThreadPoolExecutor() as pool:
        result = pool.submit(api.distill, output="student", progress=seen.append, **given).result()
    assert capfd.readouterr().out == ""
    (student,) = result["students"]
    assert student == json.loads((tmp_path / "student" / "report.json").read_text())
    assert (student["lessons"], student["signals"][0]["student"]["items"]) == (12, 24)
    assert [step.done for step in seen if step.stage == "Training"] == [1, 2, 3]


def test_importing_the_api_loads_none_of_the_work():
    code = "import sys, judge_service.api; print(*sys.modules)"
    loaded = subprocess.check_output([sys.executable, "-c", code], text=True).split()
    assert not {"grpc", "pydantic", "judge_service.labels"} & set(loaded)
