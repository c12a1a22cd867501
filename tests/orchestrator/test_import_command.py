"""`vitascope import`, and what the other commands make of its runs."""

import csv
import json
import signal
import sys
from collections import Counter
from contextlib import closing

import pytest
from google.protobuf.json_format import MessageToDict

from tests.orchestrator.store.test_store import FULL_DISK, execute
from tests.support import logs
from tests.support.collector import Collector
from tests.support.logs import chat, write
from tests.support.processes import MODELS, Cli
from tests.support.shared import SHARED, needs_shared

REFERENCE = SHARED / "reference"
KNOWN_ANSWERS = [
    pytest.param(path.parent / name, known, id=name)
    for path in sorted(REFERENCE.glob("*/expected.json"))
    for name, known in json.loads(path.read_text())["files"].items()
]
ENDLESS_CHECK = """
import time
from orchestrator.runs import plan
from vitascope_cli.main import main
from vitascope_cli.render.terminal import results
plan.check = lambda _: (print("checking", file=results(), flush=True), time.sleep(3600))
main()
"""


def test_logs_of_several_formats_are_one_run_that_other_commands_can_take(cli):
    write(cli.folder, "chat.jsonl", chat("a"), "{oops", chat("a"), chat("b"))
    write(cli.folder, "trace.json", logs.otlp(*logs.gen_ai_spans()))
    write(cli.folder, "tau.json", [logs.tau_run(reward=0, made=[("refund", {}, "done")])])
    done = cli("import", "chat.jsonl", "trace.json", "tau.json", "--name", "r", "--json")
    result = json.loads(done.stdout)
    counts = [
        result[key] for key in ("tasks", "planned", "ungraded", "failed", "invalid", "skipped")
    ]
    assert counts == [4, 5, 4, 1, 0, 1]
    assert (result["problems"][0]["file"], result["problems"][0]["line"]) == ("chat.jsonl", 2)
    assert "chat.jsonl:2: not JSON" in done.stderr

    *_, traced, failed = cli.trials("r")
    assert (traced["trace_id"], traced["steps"][1]["span_id"]) == (f"{1:032x}", f"{3:016x}")
    assert (failed["verdict"], failed["first_bad_step"]) == ("failed", 1)
    assert "It has shipped." in cli("explain", "r", "a", 1).stdout
    assert len(cli("export", "r", "--format", "csv").stdout.splitlines()) == 6
    assert cli("export", "r", "--format", "junit").stdout.count('skipped message="ungraded"') == 4
    for refused in (
        ("export", "r", "--format", "vitabench"),
        ("report", "r", "--by", "world_size"),
        ("grade", "r"),
        ("replay", "r", "a"),
    ):
        assert "imported" in cli(*refused, status=2).stderr


def test_a_bad_episode_of_vitabench_is_left_out_by_import_and_refused_by_run(cli, stub):
    cli("run", "tasks.json", *MODELS, "--name", "played")
    exported = cli("export", "played", "--format", "vitabench").stdout
    write(cli.folder, "whole.json", exported)
    assert cli.json("import", "whole.json", "--name", "whole")["passed"] == 2
    results = json.loads(exported)
    results["simulations"][1]["messages"] = 7
    results["simulations"][0]["states"]["new_states"][0]["order_id"] = []
    results["vitascope"]["settings"]["\ud83d"] = 1
    write(cli.folder, "bad.json", json.dumps(results))
    imported = cli.json("import", "bad.json", "--name", "rest")
    assert (imported["passed"], imported["invalid"]) == (1, 1)
    assert [problem["within"] for problem in imported["problems"]] == ["simulations[1]"]
    refused = cli("run", "--re-evaluate-file", "bad.json", *MODELS, status=2)
    assert "simulations[1]: messages" in refused.stderr


def test_an_import_whose_signals_are_stopped_gives_status_3_and_can_be_finished(cli):
    store = f"sqlite:///{cli.folder}/.vitascope/store.db"
    fill, empty = FULL_DISK["sqlite"]
    cli("migrate")
    execute(store, fill.replace("grades", "diagnoses"))
    said = cli("import", write(cli.folder, "log", chat()), "--name", "r", status=3).stderr
    assert "disk is full" in said and "To go on: vitascope diagnose r" in said
    execute(store, empty)
    assert cli.json("diagnose", "r")["ungraded"] == 1


@pytest.mark.slow
def test_ctrl_c_does_not_wait_for_the_work_on_a_large_import(cli):
    stuck = Cli(cli.folder, (sys.executable, "-c", ENDLESS_CHECK))
    with stuck.start("import", write(cli.folder, "log", chat()), "--name", "r") as process:
        try:
            assert process.stdout.readline() == "checking\n"
            process.send_signal(signal.SIGINT)
            _, err = process.communicate(timeout=60)
        finally:
            process.kill()
    assert (process.returncode, err.strip()) == (3, "")
    cli("import", "log", "--name", "r")


@pytest.mark.slow
def test_vitascopes_own_spans_give_back_its_trials(cli, stub):
    with closing(Collector()) as collector:
        cli.env["OTEL_EXPORTER_OTLP_ENDPOINT"] = collector.grpc_url
        cli.env["OTEL_INSTRUMENTATION_GENAI_CAPTURE_MESSAGE_CONTENT"] = "true"
        cli("run", "tasks.json", *MODELS, "--name", "played", "--num-trials", 2)
        del cli.env["OTEL_EXPORTER_OTLP_ENDPOINT"]
        del cli.env["OTEL_INSTRUMENTATION_GENAI_CAPTURE_MESSAGE_CONTENT"]
    spans = (MessageToDict(span) for _, span in collector.spans)
    write(cli.folder, "spans", *(logs.otlp(span, scope="vitascope") for span in spans))
    assert cli.json("import", "spans", "--name", "traced")["skipped"] == 0

    def gist(run):
        keys = ("kind", "text", "span_id", "tool", "arguments", "outcome")
        return {
            (t["task_id"], t["trial"], t["verdict"], t["trace_id"]): [
                [step.get(key) for key in keys] for step in t["steps"] if step["text"]
            ]
            for t in cli.trials(run)
        }

    assert gist("traced") == gist("played")


@needs_shared
@pytest.mark.slow
@pytest.mark.parametrize(("path", "known"), KNOWN_ANSWERS)
def test_published_results_give_their_known_scores(cli, path, known):
    assert cli.json("import", path, "--name", "r")["skipped"] == 0
    report = cli.json("report", "r")
    assert [report[key] for key in ("tasks", "planned", "passed", "failed")] == [
        known["tasks"],
        known["runs"],
        known["passed"],
        known["runs"] - known["passed"],
    ]
    assert report["pass_hat"] == pytest.approx(known["pass_hat_k"], abs=1e-6)
    trials = cli("export", "r", "--format", "csv").stdout.splitlines()
    passes = Counter()
    for row in csv.DictReader(trials):
        passes[row["task_id"]] += row["verdict"] == "passed"
    assert Counter(map(str, passes.values())) == Counter(known["tasks_by_passed_trials"])


@needs_shared
@pytest.mark.slow
def test_published_traces_each_give_a_conversation(cli):
    paths = sorted(REFERENCE.glob("traces/agent*/*.json.gz"))
    assert cli.json("import", *paths, "--name", "r")["skipped"] == 0
    trials = cli.trials("r")
    assert len(trials) == len(paths)
    assert {(t["steps"][0]["kind"], t["steps"][-1]["kind"]) for t in trials} == {("user", "agent")}
    assert sum(step["kind"] == "tool" for trial in trials for step in trial["steps"]) == 8
    for inspect_log in REFERENCE.glob("traces/inspect-ai/[!L]*"):
        assert "OTLP JSON traces" in cli("import", inspect_log, "--name", "i", status=2).stderr
