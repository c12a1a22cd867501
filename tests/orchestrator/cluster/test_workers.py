"""Workers on a real PostgreSQL: sharing a run, draining, dying and coming back."""

import asyncio
import signal
import threading
from contextlib import AsyncExitStack

import anyio
import pytest

from tests.support import samples
from tests.support.harness import a_run, load, running, serving, until, working
from tests.support.postgres import running_postgres
from tests.support.stub_model import calls, in_turn, says
from vitascope._core.usage import all_roles
from vitascope.client import AsyncClient
from vitascope.v1 import trajectory_pb2 as pb
from vitascope_cli.render.progress import TerminalObserver

pytestmark = [pytest.mark.anyio, pytest.mark.slow]
TASKS = [load(samples.task())]
impatient = pytest.mark.parametrize("server", [8], indirect=True)


@pytest.fixture
async def server(request, stub, tmp_path, postgres_url):
    startup = {"worker_timeout": getattr(request, "param", 60)}
    async with serving(tmp_path, store=postgres_url, startup=startup) as harness:
        yield harness


def outcome(trials):
    return [(trial.verdict, trial.attempts, len(trial.grades)) for trial in trials]


def jobs_left(url):
    import psycopg

    with psycopg.connect(url) as connection:
        return connection.execute("SELECT count(*) FROM procrastinate_jobs").fetchone()[0]


async def test_a_runs_limits_hold_over_all_workers(priced, server, held, tmp_path, postgres_url):
    async with AsyncExitStack() as workers:
        await server.start(a_run(num_trials=8, max_concurrency=3), TASKS)
        async for progress in server.watch("test"):
            if progress.waiting_for_workers == 3:
                break
        for _ in range(2):
            await workers.enter_async_context(working(tmp_path, postgres_url, concurrency=2))
        await until(lambda: len(held.waiting) == 3)
        await anyio.sleep(1)
        assert len(held.waiting) == 3
        held.set()
        assert outcome(await server.finish()) == [(pb.VERDICT_PASSED, 1, 1)] * 8
        await server.play(name="capped", num_trials=20, max_concurrency=20, max_cost_usd=0.5)
        last = server.progress[-1]
        assert last.reached_max_cost and 0.4 < all_roles(last.usage).cost_usd <= 0.5
    assert jobs_left(postgres_url) == 0


async def test_workers_share_a_limit_on_cost_request_by_request(
    priced, server, stub, tmp_path, postgres_url
):
    ordering = stub.models["agent"]

    def loops_after_the_first_trial(request):
        is_first = request["seed"] == stub.requests["agent"][0]["seed"]
        return ordering(request) if is_first else calls(("get_user_all_orders", {}))

    stub.models["agent"] = loops_after_the_first_trial
    settings = {"num_trials": 6, "max_concurrency": 6, "max_errors": 300}
    async with working(tmp_path, postgres_url), working(tmp_path, postgres_url):
        trials = await server.play(max_cost_usd=0.8, **settings)
        last = server.progress[-1]
        assert last.reached_max_cost and len(stub.heads) == 80
        assert all_roles(last.usage).cost_usd == pytest.approx(0.8)
        assert [t.verdict for t in trials] == [pb.VERDICT_PASSED] + [pb.VERDICT_INVALID] * 5
        stub.models["agent"] = ordering
        trials = await server.play(max_cost_usd=50, **settings)
    assert {t.verdict for t in trials} == {pb.VERDICT_PASSED}
    assert all_roles(server.progress[-1].usage).cost_usd * 100 == pytest.approx(len(stub.heads))


@impatient
async def test_a_killed_workers_spending_counts_and_its_request_holds_nobody_up(
    priced, server, held, cli, stub, tmp_path, postgres_url
):
    worker = cli.start("worker", "--store", postgres_url)
    await server.start(a_run(max_cost_usd=0.13), TASKS)
    await until(lambda: held.waiting)
    worker.kill()
    held.set()
    async with working(tmp_path, postgres_url):
        await server.finish()
    # Only the request that was in flight at the kill goes uncounted.
    assert server.progress[-1].reached_max_cost and len(stub.heads) == 14


@impatient
async def test_a_frozen_worker_that_comes_back_stores_nothing(
    server, cli, stub, postgres_url, tmp_path
):
    turns = [threading.Event(), threading.Event()]
    arrived = []

    def second_turn(request):
        arrived.append(request)
        number = len(arrived)
        turns[min(number, 2) - 1].wait(90)
        return says(f"That is all, worker {number}.")

    stub.models["user"] = in_turn(says("Lunch, please."), second_turn)
    with cli.working("--store", postgres_url) as old:
        await server.start(a_run(), TASKS)
        await until(lambda: arrived)
        old.send_signal(signal.SIGSTOP)
        async with working(tmp_path, postgres_url):
            try:
                await until(lambda: len(arrived) == 2)
            finally:
                old.send_signal(signal.SIGCONT)
            turns[0].set()
            await anyio.sleep(3)  # The old worker ends first, and would store first.
            turns[1].set()
            (trial,) = await server.finish()
        assert outcome([trial]) == [(pb.VERDICT_PASSED, 1, 1)]
        assert "worker 2" in str(trial.trajectory.steps)
        assert (await server.trial(name="next")).verdict == pb.VERDICT_PASSED  # It still works.


@impatient
async def test_sigterm_drains_for_longer_than_the_time_out(server, held, cli, postgres_url):
    with cli.working("--store", postgres_url, "--concurrency", 1, "--grace", 60) as worker:
        await server.start(a_run(num_trials=2), TASKS)
        await until(lambda: held.waiting)
        worker.terminate()
        await anyio.sleep(12)
        held.set()
        await until(lambda: worker.poll() is not None)
    assert worker.returncode == 0
    await server.cancel("test")
    assert sorted(outcome(await server.finish())) == [
        (pb.VERDICT_PASSED, 1, 1),
        (pb.VERDICT_INVALID, 0, 0),
    ]


async def test_a_trial_that_outlasts_the_grace_goes_to_another_worker(
    server, held, tmp_path, postgres_url
):
    async with working(tmp_path, postgres_url):
        await server.start(a_run(), TASKS)
        await until(lambda: held.waiting)
    held.set()
    async with working(tmp_path, postgres_url):
        (trial,) = await server.finish()
    assert outcome([trial]) == [(pb.VERDICT_PASSED, 2, 1)]
    assert trial.usage.agent.requests == 3 + 4


async def test_a_trial_that_no_worker_can_finish_is_given_up(server, stub, tmp_path, postgres_url):
    import psycopg

    await server.start(a_run(), TASKS)
    with psycopg.connect(postgres_url) as connection:
        connection.execute("ALTER TABLE conversations ADD CHECK (false)")
    async with working(tmp_path, postgres_url):
        (trial,) = await server.finish()
    assert (trial.verdict, trial.blame) == (pb.VERDICT_INVALID, pb.BLAME_INFRA)
    assert "no worker could finish" in trial.detail
    assert jobs_left(postgres_url) == 0


async def test_a_worker_with_other_models_leaves_the_run_to_others(
    server, stub, tmp_path, postgres_url, caplog
):
    (other := tmp_path / "other").mkdir()
    stub.write_config(other / "models.yaml", temperature=1)
    async with working(other, postgres_url):
        await server.start(a_run(num_trials=3), TASKS)
        async for progress in server.watch("test"):
            if progress.refused_by_workers:
                break
        assert not stub.requests
        assert "changed since the run began: agent, user, judge" in caplog.text
    async with working(tmp_path, postgres_url):
        assert outcome(await server.finish()) == [(pb.VERDICT_PASSED, 1, 1)] * 3


async def test_cancelling_with_no_server_stops_the_workers_too(held, tmp_path, postgres_url):
    async with working(tmp_path, postgres_url):
        async with serving(tmp_path, store=postgres_url) as server:
            await server.start(a_run(), TASKS)
            await until(lambda: held.waiting)
        async with running(tmp_path, store=postgres_url) as embedded:
            await embedded.cancel("test")
            assert jobs_left(postgres_url) == 0
            held.set()
            assert outcome(await embedded.play()) == [(pb.VERDICT_PASSED, 1, 1)]


async def test_a_run_outlasts_a_restart_of_the_database(held, tmp_path):
    with running_postgres() as postgres:
        url = postgres.new_database()
        async with serving(tmp_path, store=url) as server, working(tmp_path, url, grace=60):
            await server.start(a_run(num_trials=6, max_concurrency=2), TASKS)
            await until(lambda: len(held.waiting) == 2)
            waiting = asyncio.create_task(
                AsyncClient(server, observer=TerminalObserver(False)).wait("test")
            )
            await anyio.to_thread.run_sync(postgres.stop)
            held.set()
            await anyio.sleep(2)
            await anyio.to_thread.run_sync(postgres.start)
            await waiting
            assert outcome(await server.finish()) == [(pb.VERDICT_PASSED, 1, 1)] * 6
    assert len(held.waiting) == 6  # Nothing that had been paid for was played again.


def test_a_worker_needs_postgresql(cli):
    assert "PostgreSQL" in cli("worker", status=2).stderr
