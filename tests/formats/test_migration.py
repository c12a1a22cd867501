"""Stores of format 0001, which the first release wrote with `v1/every_run/write.py`."""

import csv
import gzip
import io
import json
import os
import signal
import sys
from contextlib import aclosing
from pathlib import Path
from xml.etree import ElementTree

import anyio
import pytest
from sqlalchemy import select

from orchestrator.store import Store, schema
from tests.formats.test_stored_formats import assert_holds
from tests.orchestrator.store.test_store import connected, execute
from tests.support.harness import load, running, serving, working
from tests.support.processes import Cli
from vitascope._core.errors import InputError
from vitascope._core.usage import known_cost
from vitascope.v1 import orchestrator_pb2 as pb
from vitascope.v1.trajectory_pb2 import EVALUATION_TYPE_STATE, VERDICT_FAILED, VERDICT_PASSED

FIXTURES = Path(__file__).parent / "v1" / "every_run"
VERSION = f"SELECT version_num FROM {schema.VERSION_TABLE}"
READERS = {
    "report": json.loads,
    "jsonl": lambda text: [json.loads(line) for line in text.split("\n") if line],
    "csv": lambda text: list(csv.DictReader(io.StringIO(text))),
    "junit": lambda text: [[e.tag, e.attrib, e.text] for e in ElementTree.fromstring(text).iter()],
    "vitabench": json.loads,
}
# Says when it has come to a statement, and then waits for a line of input.
PAUSING = """
import sys, sqlalchemy
from vitascope_cli.main import main

words = [sys.argv.pop(1)]

@sqlalchemy.event.listens_for(sqlalchemy.Engine, "after_cursor_execute")
def pause(connection, cursor, statement, *_):
    if words and words[0] in statement:
        print(words.pop(), flush=True)
        input()

main()
"""


def unpacked(name):
    return gzip.decompress((FIXTURES / name).read_bytes())


@pytest.fixture(params=["sqlite", pytest.param("postgresql", marks=pytest.mark.slow)])
def old(request, tmp_path):
    if request.param == "sqlite":
        (tmp_path / "old.db").write_bytes(unpacked("sqlite.db.gz"))
        return f"sqlite:///{tmp_path}/old.db"
    url = request.getfixturevalue("postgres_url")
    with connected(url) as connection:
        connection.connection.driver_connection.execute(unpacked("postgresql.sql.gz"))
    return url


def printed_then(store):
    return json.loads(unpacked(f"{store.partition(':')[0]}.json.gz"))


def assert_prints_the_same(cli, store, forms=("report",)):
    for run, outputs in printed_then(store).items():
        for form in outputs.keys() & set(forms):
            if form == "report":
                now, then = cli.json(form, run, "--store", store, status=(0, 3)), outputs[form]
            else:
                printed = cli("export", run, "--format", form, "--store", store).stdout
                now, then = READERS[form](printed), READERS[form](outputs[form])
            assert_holds(now, without_costs(then) if run == "plugged-in" else then, f"{run}.{form}")


def without_costs(then):
    """That agent's cost was printed as 0 and its messages' usage as null. Neither was so."""
    if isinstance(then, dict):
        kept = (k for k in then if "cost" not in k and (k, then[k]) != ("usage", None))
        return {key: without_costs(then[key]) for key in kept}
    return list(map(without_costs, then)) if isinstance(then, list) else then


def paused_migration(folder, store, words):
    process = Cli(folder, (sys.executable, "-c", PAUSING, words)).start("migrate", "--store", store)
    assert process.stdout.readline().strip() == words
    return process


@pytest.mark.slow
def test_reports_and_exports_are_what_they_were(cli, old):
    assert_prints_the_same(cli, old, READERS)
    assert execute(old, VERSION) == [(schema.REVISION,)]


@pytest.mark.anyio
async def test_the_columns_are_those_that_the_store_writes_now(old):
    async with aclosing(Store(old)) as store:
        await store.open()
        for row in await store.database.read(select(schema.trials)):
            written = schema.trial_columns(pb.Trial.FromString(row.trial))
            assert written == {name: row._mapping[name] for name in written}
        kinds = {run.name: run.kind for run in await store.runs()}
        stages = {name: [t.stage for t in await (await store.get(name)).trials()] for name in kinds}
    assert dict(execute(old, "SELECT name, kind FROM runs")) == kinds
    assert kinds["simulated"] == kinds["interrupted"] == pb.RUN_KIND_SIMULATED
    assert kinds["imported"] == kinds["results"] == pb.RUN_KIND_IMPORTED
    assert kinds["replayed"] == kinds["from-a-step"] == pb.RUN_KIND_REPLAYED
    assert stages["interrupted"] == [pb.TRIAL_STAGE_GRADED] + [pb.TRIAL_STAGE_PLANNED] * 5
    assert set(stages["unjudged"] + stages["imported"]) == {pb.TRIAL_STAGE_SIMULATED}
    assert set(stages["regraded"]) == {pb.TRIAL_STAGE_GRADED}
    assert pb.TRIAL_STAGE_MISSING in stages["results"]


@pytest.mark.anyio
async def test_what_the_first_release_did_not_store_is_filled_in(stub, tmp_path, old):
    async with running(tmp_path, store=old) as harness:
        async for task in harness.tasks("simulated"):
            assert task.criteria == load(json.loads(task.source_json)).criteria
        await harness.grade(
            pb.GradeRunRequest(run="regraded", judge={"evaluation_type": EVALUATION_TYPE_STATE})
        )
        lunch, _, at_another_address = await harness.finish("regraded")
        assert (lunch.verdict, at_another_address.verdict) == (VERDICT_PASSED, VERDICT_FAILED)

        assert known_cost((await harness.report("plugged-in")).usage.agent) is None
        for trial in await harness.finish("plugged-in"):
            assert known_cost(trial.usage.agent) is None
            assert known_cost(trial.trajectory.steps[1].usage) is None

        (replay,) = [task async for task in harness.tasks("from-a-step")]
        assert replay.history[0].intent.acts
        named = [trial.task.id async for trial in harness.trials("imported", task_id="a\0b")]
        assert named == ["a\0b"]


@pytest.mark.slow
@pytest.mark.parametrize("words", ["UPDATE conversations", "UPDATE vitascope_version"])
def test_a_migration_that_is_killed_changes_nothing(cli, tmp_path, old, words):
    tables = "runs", "blobs", "tasks", "trials", "conversations", "commissions", "vitascope_version"
    before = [execute(old, f"SELECT * FROM {table}") for table in tables]
    with paused_migration(tmp_path, old, words) as migration:
        migration.kill()
    assert migration.returncode == -signal.SIGKILL
    assert [execute(old, f"SELECT * FROM {table}") for table in tables] == before
    assert_prints_the_same(cli, old)


@pytest.mark.slow
def test_two_processes_may_migrate_at_once(cli, tmp_path, old):
    with (
        paused_migration(tmp_path, old, "SELECT version_num") as second,
        paused_migration(tmp_path, old, "INSERT INTO trials") as first,
    ):
        print(file=second.stdin, flush=True)  # It has seen format 0001, and now waits its turn.
        for process in (first, second):
            _, errors = process.communicate("\n", timeout=120)
            assert (process.returncode, errors) == (0, "")
    assert_prints_the_same(cli, old)


@pytest.mark.anyio
async def test_a_read_only_store_is_read_from_a_copy(stub, tmp_path, old, monkeypatch):
    location = f"{old}?options=-crole%3Dpg_read_all_data" if "postgresql" in old else old
    with monkeypatch.context() as patch:
        patch.setattr(
            os, "access", lambda _, mode: mode != os.W_OK
        )  # Permissions do not bind root.
        async with running(tmp_path, store=location) as reader:
            copied = [await everything(reader, run) for run in printed_then(old)]
            with pytest.raises(InputError, match="read-only"):
                await reader.play()
        async with aclosing(Store(location)) as store:
            with pytest.raises(InputError, match="read-only"):
                await store.database.migrate()
    assert execute(old, VERSION) == [("0001",)]
    async with running(tmp_path, store=old) as writer:
        assert copied == [await everything(writer, run) for run in printed_then(old)]


async def everything(harness, run):
    trials = [trial async for trial in harness.trials(run, full=True)]
    return trials, await harness.report(run, with_task_rows=True)


@pytest.mark.anyio
async def test_a_store_is_not_migrated_under_a_run_that_is_going_on(old):
    async with aclosing(Store(old)) as earlier, aclosing(Store(old)) as store:
        async with await earlier.database.claim("simulated"):
            with pytest.raises(InputError, match="earlier Vitascope is working on a run"):
                await store.open()
        assert execute(old, VERSION) == [("0001",)]
        await store.open()
    assert execute(old, VERSION) == [(schema.REVISION,)]


@pytest.mark.anyio
async def test_a_server_takes_up_a_run_that_was_left_open(stub, tmp_path, old):
    async with serving(tmp_path, store=old) as server:
        await server.finish("left-open")
    # Its trials would otherwise be simulated by two different users.
    assert "changed since the run began" in server.progress[-1].failure


@pytest.mark.slow
@pytest.mark.anyio
@pytest.mark.parametrize("old", ["postgresql"], indirect=True)
async def test_queued_jobs_are_done_and_only_by_a_worker_of_this_release(stub, tmp_path, old):
    ((run_id,),) = execute(old, "SELECT id FROM runs WHERE name = 'import-left-open'")
    queued = f"SELECT id FROM procrastinate_jobs WHERE queue_name = 'run-{run_id}'"
    jobs = execute(old, queued)
    async with serving(tmp_path, store=old) as server:
        with pytest.raises(Exception, match="newer format than this worker knows"):
            execute(old, "SELECT procrastinate_fetch_job_v2(NULL, NULL)")
        async with aclosing(server.watch("import-left-open")) as watching:
            await anext(watching)
        assert execute(old, queued) == jobs != []
        async with working(tmp_path, old):
            with anyio.fail_after(120):
                trials = await server.finish("import-left-open")
    assert [bool(trial.diagnosis.results) for trial in trials] == [True, True]
    assert execute(old, queued) == []
