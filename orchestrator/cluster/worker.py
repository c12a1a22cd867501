"""A worker's end of the queue. It plays each trial by the same code as an embedded run."""

import asyncio
import logging
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager, suppress
from functools import partial

import anyio
from procrastinate import App, JobContext, RetryStrategy
from sqlalchemy import column, func, select, table
from sqlalchemy.ext.asyncio import AsyncConnection

from orchestrator import standing
from orchestrator.agents import Agents
from orchestrator.clients import Clients
from orchestrator.cluster.jobs import HEARTBEAT_SECONDS, MOST_HANDINGS, TASK_NAME, reaching_queue
from orchestrator.preflight import Preflight
from orchestrator.store import Store, TrialPlace
from orchestrator.trial import TrialRunner
from vitascope._errors import UnavailableError, VitascopeError
from vitascope.v1.trajectory_pb2 import BLAME_INFRA, VERDICT_INVALID

_JOBS = table("procrastinate_jobs", column("id"))
_POLL_SECONDS = 1
# Only rows are tidied away after this long. The orchestrator decides when a worker is dead.
_FORGET_WORKER_SECONDS = 24 * 3600
_log = logging.getLogger(__name__)


class _Withdrawn(Exception):
    """The job was taken away, as from a worker that seemed dead."""


class Worker:
    def __init__(self, app: App, store: Store, clients: Clients, agents: Agents) -> None:
        self._app = app
        self._store = store
        self._clients = clients
        self._agents = agents
        self._running: dict[int, int] = {}
        """The id under which this worker took each of its jobs."""
        retry = RetryStrategy(max_attempts=MOST_HANDINGS - 1, wait=1)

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
        """procrastinate's own heartbeat stops when it begins to drain."""
        while True:
            await asyncio.sleep(HEARTBEAT_SECONDS)
            for worker_id in set(self._running.values()):
                with suppress(UnavailableError), reaching_queue():
                    await self._app.job_manager.update_heartbeat(worker_id)

    async def _take(self, context: JobContext, place: TrialPlace) -> None:
        job_id, worker_id = context.job.id, context.job.worker_id
        assert job_id and worker_id
        self._running[job_id] = worker_id
        try:
            # In a task of its own, so that an abort respects the shields around its writes.
            async with anyio.create_task_group() as group:
                group.start_soon(self._finish, job_id, place)
        except* _Withdrawn:
            _log.warning("a trial was taken from this worker, so its result is dropped")
        except* VitascopeError as errors:
            _log.warning("a trial goes back to the queue: %s", errors.exceptions[0])
            raise
        finally:
            del self._running[job_id]

    async def _finish(self, job_id: int, place: TrialPlace) -> None:
        stored, task, trial = await self._store.one_trial(place, partial(_require_job, job_id))
        if standing.has_result(trial) or not await stored.commission.is_open():
            return
        try:
            await Preflight(self._clients, self._agents).require_unchanged(
                stored.run, players=standing.needs_playing(trial)
            )
        except VitascopeError as error:
            standing.set_verdict(trial, VERDICT_INVALID, BLAME_INFRA, f"on a worker: {error}")
            await stored.add_grade(trial, None)
        else:
            await TrialRunner(stored, self._clients, self._agents).finish(task, trial)


async def _require_job(job_id: int, connection: AsyncConnection) -> None:
    """The job cannot be withdrawn until this transaction ends, which a frozen worker's does too."""
    patience = func.set_config("idle_in_transaction_session_timeout", "5s", True)
    own = select(patience).where(_JOBS.c.id == job_id).with_for_update(read=True, key_share=True)
    if await connection.scalar(own) is None:
        raise _Withdrawn
