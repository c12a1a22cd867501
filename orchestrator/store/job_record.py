"""A server's record that it is to work on a run. The record outlasts the server's process."""

import json
from collections.abc import Callable
from dataclasses import dataclass

from sqlalchemy import delete, func, insert, select, update

from orchestrator.store.database import Database
from orchestrator.store.job_spec import JobSpec
from orchestrator.store.schema import job_records, jobs
from vitascope.v1.orchestrator_pb2 import WatchRunResponse

# So that a frozen worker does not keep a row's lock.
_SHORT_TIMEOUT = select(func.set_config("idle_in_transaction_session_timeout", "5s", True))


@dataclass(frozen=True)
class JobStatus:
    is_open: bool
    job_spec: JobSpec
    progress: WatchRunResponse
    ledger: object
    """JSON data if workers share a limit on cost, and otherwise None."""


class JobRecord:
    def __init__(self, database: Database, run_id: int) -> None:
        self._database = database
        self._run_id = run_id
        self.queue = f"run-{run_id}"
        self._of_run = job_records.c.run_id == run_id
        self._update = update(job_records).where(self._of_run)

    async def read(self) -> JobStatus | None:
        for row in await self._database.read(select(job_records).where(self._of_run)):
            job_spec = JobSpec(**json.loads(row.spec_json))
            progress = WatchRunResponse.FromString(row.progress)
            return JobStatus(row.is_open, job_spec, progress, json.loads(row.ledger_json))
        return None

    async def is_open(self) -> bool:
        status = await self.read()
        return bool(status and status.is_open)

    async def open(self, job_spec: JobSpec, progress: WatchRunResponse) -> None:
        record = insert(job_records).values(
            run_id=self._run_id,
            is_open=True,
            spec_json=json.dumps(vars(job_spec)),
            ledger_json="null",
            progress=progress.SerializeToString(),
        )
        async with self._database.transaction() as connection:
            await connection.execute(delete(job_records).where(self._of_run))
            await connection.execute(record)

    async def change_ledger(self, change: Callable[[object], object]) -> object:
        """Change the ledger under the row's lock, and return the new one."""
        locked = select(job_records.c.ledger_json).where(self._of_run).with_for_update()
        async with self._database.transaction() as connection:
            await connection.execute(_SHORT_TIMEOUT)
            ledger = change(json.loads(await connection.scalar(locked) or "null"))
            await connection.execute(self._update.values(ledger_json=json.dumps(ledger)))
        return ledger

    async def note(self, progress: WatchRunResponse) -> bool:
        """Save the progress for other replicas to show. Return whether the record is still open."""
        change = self._update.values(progress=progress.SerializeToString())
        async with self._database.transaction() as connection:
            return bool(await connection.scalar(change.returning(job_records.c.is_open)))

    async def close(self, progress: WatchRunResponse | None = None) -> None:
        last = {} if progress is None else {"progress": progress.SerializeToString()}
        async with self._database.transaction() as connection:
            await connection.execute(self._update.values(is_open=False, **last))

    async def drop_jobs(self) -> None:
        """Delete the run's jobs from the queue unless the record is open, which stops them."""
        is_open = select(job_records).where(self._of_run, job_records.c.is_open).exists()
        if self._database.has_queue:
            async with self._database.transaction() as connection:
                await connection.execute(
                    delete(jobs).where(jobs.c.queue_name == self.queue, ~is_open)
                )

    async def remove(self) -> None:
        async with self._database.transaction() as connection:
            await connection.execute(delete(job_records).where(self._of_run))
