"""A worker's end of the queue. It runs each trial by the same code as an embedded run."""

import asyncio
import logging
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager, suppress
from functools import lru_cache, partial
from typing import NamedTuple

import anyio
from procrastinate import App, JobContext, RetryStrategy
from sqlalchemy import func, select
from sqlalchemy.ext.asyncio import AsyncConnection

from orchestrator.agents.factory import Agents
from orchestrator.clients import Clients
from orchestrator.cluster.jobs import HEARTBEAT_SECONDS, TASK_NAME, reaching_queue
from orchestrator.cluster.shared_budget import SharedBudget
from orchestrator.runs.preflight import Preflight
from orchestrator.store import RunStore, Store, TrialPlace
from orchestrator.store.job_spec import JobSpec
from orchestrator.store.schema import jobs
from orchestrator.trials.runner import TrialRunner
from vitascope._core.errors import VitascopeError
from vitascope.v1.orchestrator_pb2 import Task, Trial

_UNFIT_SECONDS = 3
_POLL_SECONDS = 1
# Only rows are tidied away after this long. The orchestrator decides when a worker is dead.
_FORGET_WORKER_SECONDS = 24 * 3600
_log = logging.getLogger(__name__)


class _Withdrawn(Exception):
    """The job was taken away, as from a worker that seemed dead."""


class _Unfit(Exception):
    """This worker cannot run the trial as its run requires. Another may."""


class _Held(NamedTuple):
    worker_id: int
    """It changes when the worker reconnects."""
    scope: anyio.CancelScope


class Worker:
    def __init__(self, app: App, store: Store, clients: Clients, agents: Agents) -> None:
        self._app = app
        self._store = store
        self._clients = clients
        self._agents = agents
        self._held: dict[int, _Held] = {}
        self._runs_with_known_world: set[int] = set()
        retry = RetryStrategy(wait=_UNFIT_SECONDS, retry_exceptions=[_Unfit])

        @app.task(name=TASK_NAME, pass_context=True, retry=retry)
        async def finish_trial(context: JobContext, /, **place: int) -> None:
            await self._take(context, TrialPlace(**place))

    @asynccontextmanager
    async def working(self, concurrency: int, grace: float) -> AsyncIterator[None]:
        """Take trials during the block. After it, they get `grace` seconds, and then go back."""
        # procrastinate drains when it is cancelled once, and a cancel scope would keep cancelling.
        taking = asyncio.create_task(self._take_jobs(concurrency, grace))
        beating = asyncio.create_task(self._keep_beating())
        try:
            yield
        finally:
            with anyio.CancelScope(shield=True):
                taking.cancel()
                await asyncio.wait([taking])
                beating.cancel()

    async def _take_jobs(self, concurrency: int, grace: float) -> None:
        this = asyncio.current_task()
        while this and not this.cancelling():
            try:
                await self._app.run_worker_async(
                    concurrency=concurrency,
                    delete_jobs="successful",
                    fetch_job_polling_interval=_POLL_SECONDS,
                    abort_job_polling_interval=_POLL_SECONDS,
                    update_heartbeat_interval=HEARTBEAT_SECONDS,
                    stalled_worker_timeout=_FORGET_WORKER_SECONDS,
                    shutdown_graceful_timeout=grace,
                    install_signal_handlers=False,
                )
            except Exception as error:
                _log.warning("cannot use the queue: %s", error.__cause__ or error)
            await asyncio.sleep(0 if this.cancelling() else _POLL_SECONDS)

    async def _keep_beating(self) -> None:
        """Send heartbeats for held jobs, since procrastinate's own stop when it begins to drain."""
        while True:
            await asyncio.sleep(HEARTBEAT_SECONDS)
            with suppress(VitascopeError), reaching_queue():
                if held := dict(self._held):
                    for worker_id in {job.worker_id for job in held.values()}:
                        await self._app.job_manager.update_heartbeat(worker_id)
                    await self._drop_withdrawn(held)

    async def _drop_withdrawn(self, held: dict[int, _Held]) -> None:
        """Cancel the trials whose jobs are gone, since their results could not be stored."""
        left = await self._store.database.read(select(jobs.c.id).where(jobs.c.id.in_(held)))
        for job_id in held.keys() - {row.id for row in left}:
            held[job_id].scope.cancel()

    async def _take(self, context: JobContext, place: TrialPlace) -> None:
        job_id, worker_id = context.job.id, context.job.worker_id
        assert job_id and worker_id
        try:
            # In a task of its own, so that an abort respects the shields around its writes.
            async with anyio.create_task_group() as group:
                self._held[job_id] = _Held(worker_id, group.cancel_scope)
                group.start_soon(self._finish, job_id, place)
        except ExceptionGroup as errors:
            error = errors.exceptions[0]
            if not isinstance(error, _Unfit):
                is_expected = isinstance(error, VitascopeError | _Withdrawn)
                _log.warning("a trial was dropped: %s", error, exc_info=not is_expected)
            raise error from None
        finally:
            del self._held[job_id]

    async def _finish(self, job_id: int, place: TrialPlace) -> None:
        stored, task, trial = await self._store.one_trial(place, partial(_require_job, job_id))
        job_record = await stored.job_record.read()
        if not (job_record and job_record.is_open):
            return
        if job_record.job_spec.is_unfinished(stored.run, trial):
            try:
                await self._require_fit(stored, job_record.job_spec, task, trial)
            except VitascopeError as error:
                _warn_once(f"leaving the run {stored.run.name!r} to other workers: {error}")
                raise _Unfit from None
            is_limited = job_record.job_spec.cost_limit(stored.run) is not None
            budget = SharedBudget(stored.job_record) if is_limited else None
            runner = TrialRunner(stored, job_record.job_spec, self._clients, self._agents, budget)
            await runner.finish(task, trial, key=str(job_id))

    async def _require_fit(
        self, stored: RunStore, job_spec: JobSpec, task: Task, trial: Trial
    ) -> None:
        """Refuse a trial that this worker would run differently. One bad worker would void most."""
        simulates, preflight = job_spec.simulates(trial), Preflight(self._clients, self._agents)
        if simulates or job_spec.grades(stored.run, trial):
            await preflight.require_unchanged(stored.run, simulates=simulates)
        if simulates and stored.id not in self._runs_with_known_world:
            await preflight.require_same_world(stored, task)
            self._runs_with_known_world.add(stored.id)


@lru_cache(maxsize=100)
def _warn_once(message: str) -> None:
    _log.warning("%s", message)


async def _require_job(job_id: int, connection: AsyncConnection) -> None:
    """Lock the job until this transaction ends, which a frozen worker's does too."""
    patience = func.set_config("idle_in_transaction_session_timeout", "5s", True)
    own = select(patience).where(jobs.c.id == job_id).with_for_update(read=True, key_share=True)
    if await connection.scalar(own) is None:
        raise _Withdrawn("it was cancelled, or has been given to another worker")
