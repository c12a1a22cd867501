"""Opens the queue, for both of its ends."""

import logging
from collections.abc import AsyncIterator, Awaitable, Callable, Iterator
from contextlib import asynccontextmanager, contextmanager
from functools import partial
from typing import Any

import anyio
import psycopg
from procrastinate import App, PsycopgConnector
from procrastinate.exceptions import ConnectorException
from procrastinate.jobs import Job
from procrastinate.manager import JobManager

from orchestrator.store import Store
from orchestrator.store.postgres import Postgres
from vitascope._core.errors import UnavailableError

TASK_NAME = "finish_trial"
HEARTBEAT_SECONDS = 2
_POOL_SIZE = 3
_POOL_WAIT_SECONDS = 10
_log = logging.getLogger(__name__)


@asynccontextmanager
async def open_queue(store: Store) -> AsyncIterator[App]:
    assert isinstance(store.database, Postgres)
    await store.open()
    app = App(
        connector=PsycopgConnector(
            conninfo=store.database.queue_conninfo,
            min_size=1,
            max_size=_POOL_SIZE,
            timeout=_POOL_WAIT_SECONDS,
            # The pool's pauses double, so a long outage would be outlasted by far.
            reconnect_timeout=_POOL_WAIT_SECONDS,
        )
    )
    app.job_manager = _PatientJobManager(app.connector)
    with reaching_queue():
        await app.open_async()
    try:
        yield app
    finally:
        with anyio.CancelScope(shield=True):
            await app.close_async()


@contextmanager
def reaching_queue() -> Iterator[None]:
    """Translate the queue's errors, and shield the block: half a query leaves a job in doubt."""
    try:
        with anyio.CancelScope(shield=True):
            yield
    except (ConnectorException, psycopg.Error) as error:
        cause = str(error.__cause__ or error).partition("\n")[0]
        raise UnavailableError(f"cannot use the queue: {cause}") from None


class _PatientJobManager(JobManager):
    """Tries twice to end a job, and accepts that a withdrawn one needs no ending."""

    async def finish_job(self, job: Job, *args: Any, **named: Any) -> None:
        await self._end(job, partial(super().finish_job, job, *args, **named))

    async def retry_job(self, job: Job, *args: Any, **named: Any) -> None:
        await self._end(job, partial(super().retry_job, job, *args, **named))

    async def _end(self, job: Job, end: Callable[[], Awaitable[None]]) -> None:
        # Twice is enough: an outage that outlasts both stops the worker's heartbeat too.
        for _ in range(2):
            try:
                return await end()
            except ConnectorException as error:
                if isinstance(error.__cause__, psycopg.errors.RaiseException):
                    return None
        return _log.warning("job %s could not be ended, and will be taken for lost", job.id)
