"""Files that users keep. Those in `v1` are never written again: a new format gets a new folder."""

import gzip
import json
import shutil
from pathlib import Path

import pytest
from google.protobuf.json_format import MessageToDict

from judge_service.labels.gold import read_gold_labels
from tests.support import logs, shops
from vitascope._io.certificates import read_certificates

FIXTURES = Path(__file__).parent / "v1"


def assert_holds(now, then, at=""):
    """Keys may be added, and nothing else may change."""
    if isinstance(then, dict):
        for key, value in then.items():
            assert key in now, f"{at}.{key} is gone"
            assert_holds(now[key], value, f"{at}.{key}")
    elif isinstance(then, list):
        assert len(now) == len(then), at
        for position, pair in enumerate(zip(now, then, strict=True)):
            assert_holds(*pair, f"{at}[{position}]")
    else:
        assert now == (pytest.approx(then) if isinstance(then, float) else then), at


def as_json(message):
    return MessageToDict(message, preserving_proto_field_name=True)


def test_a_store_gives_the_reports_and_trials_that_it_gave_and_can_be_graded_again(cli, tmp_path):
    (tmp_path / "old.db").write_bytes(gzip.decompress((FIXTURES / "store.db.gz").read_bytes()))
    store = "--store", "old.db"
    for run, then in json.loads(gzip.decompress((FIXTURES / "store.json.gz").read_bytes())).items():
        report = cli.json("report", run, *store, status=(0, 3))
        assert_holds({"report": report, "trials": cli.trials(run, *store)}, then, run)
    assert cli.json("grade", "played", "--evaluation-type", "state", *store)["passed"] == 1


def test_a_task_file_keeps_its_meaning(cli):
    (task,) = cli.json("tasks", "list", FIXTURES / "task.yaml")
    assert_holds(task, {"id": "007", "suite": "pinned", "tools": 4, "rubrics": 5})
    (proof,) = cli.json("tasks", "check", FIXTURES / "task.yaml")
    assert proof["status"] == "sound"


def test_references_open_whole():
    path = FIXTURES / "sample.references.jsonl"
    written = [*map(json.loads, path.read_bytes().splitlines())]
    assert_holds([*map(as_json, read_gold_labels([path]))], written)


def test_a_certificate_opens_whole():
    (path,) = (FIXTURES / "certificates").iterdir()
    assert_holds([*map(as_json, read_certificates(path.parent))], [json.loads(path.read_bytes())])


def test_a_filled_sheet_still_finds_its_items(cli, tmp_path):
    references = shutil.copy(FIXTURES / "sample.references.jsonl", tmp_path)
    cli("labels", "import", FIXTURES / "sheet.csv", "--by-model", "--references", references)
    failing, passing = (as_json(item.labels[-1]) for item in read_gold_labels([Path(references)]))
    fault = {"step": 2, "quote": "It has free parking."}
    assert_holds(failing, {"labeller": "scripted", "note": "没有停车位", "faults": [fault]})
    assert (failing["fails"], passing.get("fails", False)) == (True, False)
    assert passing["labeller"] == "scripted"


@pytest.mark.slow
def test_an_encoder_student_still_finds_what_it_learnt(cli, tmp_path):
    chat = shops.log(900, shops.reply(900, *shops.FAULTS))
    cli("import", logs.write(tmp_path, "a.jsonl", chat), "--name", "a")
    student = f"local:{FIXTURES / 'student'}"
    cli("diagnose", "a", "--signals", ",".join(shops.FAULTS), "--evaluator-llm", student)
    (trial,) = cli.trials("a")
    found = [(f["signal"], f["quote"]) for f in trial["findings"] if f["signal"] in shops.FAULTS]
    assert found == list(shops.FAULTS.items())
