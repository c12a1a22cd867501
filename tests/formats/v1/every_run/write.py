"""Writes the stores in this folder, each with what its commands printed.

It needs the first release's own code, which `git archive 49bc6d7` gives. In that folder, run
`PYTHONPATH=. python PATH/write.py OUTPUT_FOLDER`.
"""

import gzip
import json
import sqlite3
import subprocess
import sys
import tempfile
import threading
import time
from contextlib import closing
from pathlib import Path

from tests.orchestrator.test_plugged_in_agent import STOP, RawAgent, action, sends

from tests.support import logs, samples
from tests.support.postgres import running_postgres
from tests.support.processes import MODELS, Cli
from tests.support.stub_model import Http, StubModels, in_turn, says


def tasks():
    home = {"address": samples.HOME, "longitude": 120.13, "latitude": 30.26}
    lunch = samples.order("a", "delivery", "rice", "paid", ("chicken", 1), location=home)
    lunch |= {"dispatch_time": samples.NOW, "create_time": samples.NOW, "note": " mild "}
    room = samples.order("b", "hotel", "inn", "unpaid", ("room", 1), location="Xiamen")
    room["products"][0]["date"] = "2026-03-12"
    room["products"].append(samples.order("c", "train", "train1", "paid", ("first-12", 1)))
    table = {"book_id": "d", "shop_id": "spa", "book_time": samples.NOW, "status": "paid"}
    elsewhere = lunch | {"location": {"address": "40 Harbour Street, Hangzhou"}}
    required = {"lunch": [lunch], "旅行": [room, table], "office": [elsewhere]}
    return [samples.task(name, required=orders) for name, orders in required.items()]


def write_runs(cli, stub):
    def any_status(*arguments):
        return cli(*arguments, status=(0, 1, 3))

    stub.models["user"] = samples.USER
    any_status("run", "tasks.json", *MODELS, "--num-trials", 2, "--name", "simulated")
    any_status("run", "tasks.json", *MODELS, "--name", "regraded")
    any_status("grade", "regraded", "--evaluation-type", "state")
    any_status("run", "tasks.json", *MODELS, "--evaluator-llm", "other-judge", "--name", "unjudged")
    dining = "starter/dining", "--task-ids", "book-club-grows", "team-dinner"
    any_status("run", *dining, "--agent", "example", "--name", "scripted")
    any_status("replay", "scripted", "book-club-grows", "--from-step", 6, "--name", "from-a-step")
    agent = RawAgent([sends(action(text="No.", usage={"input_tokens": 900}), STOP)])
    any_status("run", *dining, "--agent", agent.url, "--name", "plugged-in")
    agent.server.stop(0)

    chats = logs.write(cli.folder, "chats.jsonl", logs.chat("a\0b"), logs.chat("订单"))
    any_status("import", chats, "--name", "imported")
    any_status("replay", "imported", "--agent-llm", "other-agent", "--name", "replayed")
    results = [logs.tau_run(1, 0), logs.tau_run(1, 1, reward=0), logs.tau_run(2, 1)]
    any_status("import", logs.write(cli.folder, "tau.json", results), "--name", "results")

    # One trial ends, one meets an outage, one is killed in its conversation, and three never start.
    replies, waiting = iter([says("That is all."), Http(401)]), threading.Event()

    def second_turn(_):
        return next(replies, None) or waiting.set() or time.sleep(600)

    stub.models["user"] = in_turn(says("Lunch, please."), second_turn)
    six = "run", "tasks.json", *MODELS, "--num-trials", 2, "--max-concurrency", 1
    with cli.start(*six, "--name", "interrupted") as run:
        assert waiting.wait(120)
        run.kill()

    # On PostgreSQL, there is no worker to take the jobs.
    with cli.serving("all") as server:
        commands = [[*six, "--name", "left-open"]]
        if "postgresql" in cli.env["VITASCOPE_STORE"]:
            commands += [["import", chats, "--name", "import-left-open"]]
        callers = [cli.start(*command, "--server", server.address) for command in commands]
        time.sleep(30)
        for process in (server, *callers):
            process.kill()
            process.wait()
    return [
        *("simulated", "regraded", "unjudged", "scripted", "from-a-step", "plugged-in"),
        *("imported", "replayed", "results", "interrupted"),
        *(command[-1] for command in commands),
    ]


def outputs(cli, run):
    found = {"report": cli.json("report", run, status=(0, 3))}
    for form in ("jsonl", "csv", "junit", "vitabench"):
        done = cli("export", run, "--format", form, status=(0, 2))
        if not done.returncode:
            found[form] = done.stdout
    return found


def main(output, folder, postgres):
    stub, cli = StubModels(), Cli(folder)
    stub.models = {
        "agent": samples.ordering_agent(),
        "other-agent": lambda _: says("It has shipped."),
        "user": samples.USER,
        "judge": samples.evidence_judge,
        "other-judge": lambda _: says("No idea."),
    }
    prices = {"prompt_price": 50, "completion_price": 500}
    stub.write_config(folder / "models.yaml", cost_1m_token_dollar=prices)
    (folder / "tasks.json").write_text(json.dumps(tasks()))
    url = postgres.new_database()
    for name, store in (("sqlite", "store.db"), ("postgresql", url)):
        cli.env["VITASCOPE_STORE"] = store
        printed = {run: outputs(cli, run) for run in write_runs(cli, stub)}
        (output / f"{name}.json.gz").write_bytes(gzip.compress(json.dumps(printed).encode()))
    with closing(sqlite3.connect(folder / "store.db")) as store:
        store.execute("PRAGMA wal_checkpoint(TRUNCATE)")
    (output / "sqlite.db.gz").write_bytes(gzip.compress((folder / "store.db").read_bytes()))
    dump = subprocess.check_output(["pg_dump", "--no-owner", "--inserts", url])
    # Without the commands that only psql knows.
    lines = (line for line in dump.splitlines(keepends=True) if not line.startswith(b"\\"))
    (output / "postgresql.sql.gz").write_bytes(gzip.compress(b"".join(lines)))


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as scratch, running_postgres() as server:
        main(Path(sys.argv[1]), Path(scratch), server)
