"""The files that a VitaBench user has and expects."""

import csv
import json
import shutil

import pytest

from tests.support import authored, samples
from tests.support.processes import MODELS
from tests.support.shared import VITABENCH, needs_shared
from tests.support.stub_model import in_order, says

RUN = "run", "tasks.json", *MODELS
RESULTS = VITABENCH / "raw" / "results"
SHOP = """
from vitascope.domain import Domain, World
class Shop(World):
    orders: list[dict] = []
    books: dict[str, dict] = {}
shop = Domain("shop", Shop)
shop.tool("read", "Look around.", name="look")(lambda world: "Books.")
"""


def read_json(path):
    return json.loads(path.read_text(encoding="utf-8"))


def read_csv(path, **dialect):
    return list(csv.DictReader(path.read_text().splitlines(), **dialect))


def test_save_to_resumes_from_the_store_or_from_the_file_alone(cli, stub):
    saved = cli.folder / "data" / "simulations" / "mine.json"
    cli(*RUN, "--save-to", "mine.json")
    first, played = read_json(saved), len(stub.requests["agent"])
    cli(*RUN, "--save-to", "mine.json")
    assert (read_json(saved), len(stub.requests["agent"])) == (first, played)

    shutil.rmtree(cli.folder / ".vitascope")
    result = cli.json(*RUN, "--save-to", "mine.json", "--num-trials", 2)
    assert (result["passed"], result["imported"], len(stub.requests["agent"])) == (4, 2, 2 * played)

    before = saved.read_bytes()
    refused = cli(
        *RUN, "--save-to", "mine.json", "--agent-llm", "other-agent", "--name", "x", status=2
    )
    assert ("holds another run" in refused.stderr, saved.read_bytes()) == (True, before)


def test_a_file_that_is_resumed_and_rewritten_keeps_its_token_counts(cli, stub):
    def counts():
        simulations = read_json(cli.folder / "data" / "simulations" / "mine.json")["simulations"]
        first = [each for each in simulations if each["trial"] == 0]
        messages = [message.get("usage") for each in first for message in each["messages"]]
        return messages, [each["reward_info"]["window_evaluations"] for each in first]

    cli(*RUN, "--save-to", "mine.json")
    before = counts()
    assert all(map(any, before))
    cli(*RUN, "--save-to", "mine.json", "--num-trials", 2, "--store", "fresh.db")
    assert counts() == before


def test_csv_output_adds_a_row_and_keeps_what_a_spreadsheet_saved(cli, stub):
    table = cli.folder / "runs.csv"
    table.write_bytes("run_timestamp;remark\r\nyesterday;很好\r\n".encode("utf-8-sig"))
    for trials in (1, 2):
        cli(*RUN, "--csv-output", table, "--num-trials", trials, "--name", "resumed")
    old, new = read_csv(table, delimiter=";")
    assert (old["remark"], new["total_simulations"], new["trajectory_pass_hat_2"]) == (
        "很好",
        "4",
        "1.0",
    )


def test_a_results_file_is_judged_again_and_some_tasks_are_played_again(cli, stub):
    stub.models["agent"] = samples.ordering_agent("beef")
    cli(*RUN, "--save-to", cli.folder / "old.json")
    old, judged = read_json(cli.folder / "old.json"), list(stub.requests["judge"])
    stub.requests.clear()
    again = "run", "--re-evaluate-file", "old.json", "--evaluator-llm", "judge"
    assert cli.json(*again, "--save-to", "new.json")["failed"] == 2
    assert list(stub.requests) == ["judge"]
    assert [r["messages"] for r in stub.requests["judge"]] == [r["messages"] for r in judged]
    new = read_json(cli.folder / "new.json")
    assert [s["states"] for s in new["simulations"]] == [s["states"] for s in old["simulations"]]

    stub.models["agent"] = samples.ordering_agent()
    cli(*again, "--re-run", "--task-ids", "dinner", "--name", "mended")
    assert [(t["task_id"], t["verdict"]) for t in cli.trials("mended")] == [
        ("lunch", "failed"),
        ("dinner", "passed"),
    ]


def test_episodes_that_a_file_lacks_count_as_invalid(cli, stub):
    cli(*RUN, "--save-to", cli.folder / "old.json")
    results = read_json(cli.folder / "old.json")
    del results["simulations"][0]
    (cli.folder / "old.json").write_text(json.dumps(results))
    report = cli.json("import", "old.json", "--name", "theirs")
    assert (report["planned"], report["passed"], report["invalid"]) == (2, 1, 1)
    assert "needs --evaluator-llm" in cli("grade", "theirs", status=2).stderr
    assert cli.json("report", "theirs").items() <= report.items()


@needs_shared
def test_the_metrics_are_vitabenchs(cli):
    report = cli.json("import", RESULTS / "scripted_run.json", "--name", "theirs")
    ours = {
        "avg_reward": report["avg"],
        "avg_agent_cost": report["usage"]["agent"]["cost_usd"] / report["planned"],
        "total_duration": report["duration_seconds"],
    }
    for k in report["pass_at"]:
        ours[f"pass_at_{k}"], ours[f"pass_hat_{k}"] = report["pass_at"][k], report["pass_hat"][k]
        ours[f"average_at_{k}"] = report["avg"]
    theirs = read_json(RESULTS / "scripted_run.metrics.json")
    assert theirs.pop("avg_reward_breakdown") == pytest.approx(
        {"NL_ASSERTION": report["mean_score"]}
    )
    assert ours == pytest.approx(theirs)


@needs_shared
def test_our_files_have_the_keys_of_vitabenchs(cli, stub):
    def keys(value, path=""):
        if isinstance(value, list):
            return {key for item in value for key in keys(item, path)}
        if not isinstance(value, dict) or path.endswith(
            ("tasks", "llm_args", "raw_data", "arguments", "products")
        ):
            return {path}
        return {path} | {
            key for name, item in value.items() for key in keys(item, f"{path}.{name}")
        }

    cli(*RUN, "--num-trials", 4, "--save-to", cli.folder / "ours.json", "--csv-output", "ours.csv")
    missing = keys(read_json(RESULTS / "scripted_run.json")) - keys(
        read_json(cli.folder / "ours.json")
    )
    assert missing == {".simulations.reward_info.info.note"}  # Only an unjudged episode has it.
    assert list(read_csv(cli.folder / "ours.csv")[0]) == list(
        read_csv(RESULTS / "scripted_run.csv")[0]
    )


def test_a_saved_file_is_judged_again_when_the_judge_has_changed(cli, stub):
    cli(*RUN, "--save-to", "mine.json")
    stub.models["other-judge"] = lambda request: says(
        samples.evidence_judge(request)["content"].replace("true", "false")
    )
    result = cli.json(
        *RUN, "--save-to", "mine.json", "--name", "b", "--evaluator-llm", "other-judge"
    )
    assert (result["imported"], result["failed"]) == (2, 2)
    assert (
        "differs in: agent"
        in cli(*RUN, "--save-to", "mine.json", "--name", "c", "--enable-think", status=2).stderr
    )


def test_judging_a_file_in_place_never_loses_its_episodes(cli, stub):
    file = cli.folder / "old.json"
    cli(*RUN, "--save-to", file)
    before, stub.models["judge"] = file.read_bytes(), in_order(says("Fine, I think."))
    cli("run", "--re-evaluate-file", file, "--evaluator-llm", "judge", "--save-to", file, status=3)
    assert file.read_bytes() == before


def test_an_own_domains_records_are_written_only_where_they_fit_the_format(cli, stub):
    new = {"order_id": "1", "status": "paid", "update_time": "2026-08-12 15:00:00"}
    state = {"current_time": "2026-08-12T15:00:00+08:00", "orders": [new], "books": {"b": {}}}
    check = {"state": {"collection": "orders", "count": 1}}
    task = authored.task(check, domain="shop", initial_state=state, solution=[])
    (cli.folder / "tasks.json").write_text(json.dumps([task]))
    (cli.folder / "shop.py").write_text(SHOP)
    stub.models["agent"] = in_order(says("Goodbye. ###STOP###"))
    cli(*RUN, "--domain-file", "shop.py", "--name", "a")
    (episode,) = cli.json("export", "a", "--format", "vitabench")["simulations"]
    assert episode["states"] == {"old_states": [], "new_states": [new]}


def test_a_saved_file_from_another_world_is_not_resumed(cli, stub):
    cli(*RUN, "--save-to", "mine.json")
    saved = cli.folder / "data" / "simulations" / "mine.json"
    results = json.loads(saved.read_bytes())
    assert results["vitascope"]["world"]
    results["vitascope"]["world"] = "an earlier one"
    saved.write_text(json.dumps(results))
    again = *RUN, "--save-to", "mine.json", "--num-trials", 2, "--store", "fresh.db"
    assert "another world" in cli(*again, status=2).stderr


def test_an_unknown_cost_stays_unknown_in_a_file_that_has_no_token_counts(cli, stub):
    cli(*RUN, "--name", "r")
    results = json.loads(cli("export", "r", "--format", "vitabench").stdout)
    for message in (m for episode in results["simulations"] for m in episode["messages"]):
        message["usage"] = None
    (cli.folder / "bare.json").write_text(json.dumps(results))
    assert cli.json("import", "bare.json", "--name", "bare")["cost_usd"] is None
