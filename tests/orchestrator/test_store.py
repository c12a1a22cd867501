import sqlite3
from contextlib import closing

import pytest
from alembic.autogenerate import compare_metadata
from alembic.migration import MigrationContext
from sqlalchemy import create_engine

from orchestrator.store import schema
from tests.support import samples
from tests.support.harness import running
from vitascope._errors import InputError, NotFoundError

pytestmark = pytest.mark.anyio


def execute(path, statement):
    with closing(sqlite3.connect(path)) as connection, connection:
        return connection.execute(statement).fetchall()


async def test_migrations_arrive_at_the_schema_in_use(harness, tmp_path):
    await harness.play()
    engine = create_engine(f"sqlite:///{tmp_path}/store.db")
    with engine.connect() as connection:
        context = MigrationContext.configure(
            connection, opts={"version_table": schema.VERSION_TABLE}
        )
        assert context.get_current_revision() == schema.REVISION
        assert compare_metadata(context, schema.metadata) == []
    engine.dispose()


async def test_another_process_reads_what_was_stored(stub, tmp_path):
    async with running(tmp_path) as first:
        trials = await first.play(num_trials=2)
    async with running(tmp_path, ["orchestrator"]) as second:
        assert await second.finish() == trials


async def test_a_suite_is_stored_once_for_all_its_runs(harness, tmp_path):
    for name in ("monday", "tuesday"):
        await harness.play(name=name)
    assert execute(tmp_path / "store.db", "SELECT count(*) FROM blobs") == [(2,)]


async def test_reading_makes_no_store(harness, tmp_path):
    with pytest.raises(NotFoundError, match="no store"):
        await harness.report("first")
    assert not list(tmp_path.glob("store*"))


async def test_a_newer_store_is_refused_and_left_alone(stub, tmp_path):
    async with running(tmp_path) as harness:
        await harness.play()
    execute(tmp_path / "store.db", f"UPDATE {schema.VERSION_TABLE} SET version_num = '9999'")
    before = (tmp_path / "store.db").read_bytes()
    with pytest.raises(InputError, match=r"format 9999.*upgrade Vitascope"):
        async with running(tmp_path) as harness:
            await harness.play()
    assert (tmp_path / "store.db").read_bytes() == before


@pytest.mark.parametrize("is_database", [True, False])
async def test_someone_elses_file_is_refused_and_left_alone(harness, tmp_path, is_database):
    path = tmp_path / "store.db"
    if is_database:
        execute(path, "CREATE TABLE invoices (id)")
    else:
        path.write_text("my notes\n" * 100)
    before = path.read_bytes()
    with pytest.raises(InputError, match=r"not a (Vitascope store|database)"):
        await harness.play()
    assert path.read_bytes() == before


async def test_a_store_that_fails_stops_the_run_and_says_why(harness, tmp_path):
    await harness.play(name="before")
    refuse = (
        "CREATE TRIGGER full BEFORE INSERT ON grades BEGIN SELECT RAISE(ABORT, 'disk is full'); END"
    )
    execute(tmp_path / "store.db", refuse)
    await harness.play(samples.task(), num_trials=3, max_concurrency=1)
    last = harness.progress[-1]
    assert "disk is full" in last.failure
    assert (last.counts.ungraded, last.counts.invalid) == (1, 2)
    execute(tmp_path / "store.db", "DROP TRIGGER full")
    await harness.play(samples.task(), num_trials=3)
    assert (harness.progress[-1].counts.passed, harness.progress[-1].failure) == (3, "")
