"""A server's standing order to work on a run. It outlasts the process that took it."""

import json
from collections.abc import Callable
from dataclasses import dataclass

from sqlalchemy import delete, func, insert, select, update

from orchestrator.store.database import Database
from orchestrator.store.job_spec import JobSpec
from orchestrator.store.schema import commissions, jobs
from vitascope.v1.orchestrator_pb2 import WatchRunResponse

_IMPATIENCE = select(func.set_config("idle_in_transaction_session_timeout", "5s", True))


@dataclass(frozen=True)
class Standing:
    is_open: bool
    job_spec: JobSpec
    progress: WatchRunResponse
    ledger: object
    """As JSON data, if workers share a limit on cost. It is kept among the terms."""


class JobRecord:
    def __init__(self, database: Database, run_id: int) -> None:
        self._database = database
        self._run_id = run_id
        self.queue = f"run-{run_id}"
        self._of_run = commissions.c.run_id == run_id

    async def read(self) -> Standing | None:
        for row in await self._database.read(select(commissions).where(self._of_run)):
            job_spec, progress = (
                json.loads(row.terms_json),
                WatchRunResponse.FromString(row.progress),
            )
            ledger = job_spec.pop("ledger", None)
            return Standing(row.is_open, JobSpec(**job_spec), progress, ledger)
        return None

    async def is_open(self) -> bool:
        standing = await self.read()
        return bool(standing and standing.is_open)

    async def open(self, job_spec: JobSpec, progress: WatchRunResponse) -> None:
        row = {
            "terms_json": json.dumps({k: v for k, v in vars(job_spec).items() if v is not None}),
            "is_open": True,
            "progress": progress.SerializeToString(),
        }
        async with self._database.transaction() as connection:
            await connection.execute(delete(commissions).where(self._of_run))
            await connection.execute(insert(commissions).values(run_id=self._run_id, **row))

    async def change_ledger(self, change: Callable[[object], object]) -> object:
        """Under the row's lock. Gives what it has become."""
        own = select(commissions.c.terms_json).where(self._of_run).with_for_update()
        async with self._database.transaction() as connection:
            # So that a frozen worker does not keep the lock.
            await connection.execute(_IMPATIENCE)
            job_spec = json.loads(await connection.scalar(own) or "{}")
            ledger = job_spec["ledger"] = change(job_spec.get("ledger"))
            await connection.execute(
                update(commissions).where(self._of_run).values(terms_json=json.dumps(job_spec))
            )
        return ledger

    async def note(self, progress: WatchRunResponse) -> bool:
        """Keep the progress for other replicas to show. False once one of them has closed it."""
        change = (
            update(commissions).where(self._of_run).values(progress=progress.SerializeToString())
        )
        async with self._database.transaction() as connection:
            is_open = await connection.scalar(change.returning(commissions.c.is_open))
        return bool(is_open)

    async def close(self, progress: WatchRunResponse | None = None) -> None:
        last = {} if progress is None else {"progress": progress.SerializeToString()}
        async with self._database.transaction() as connection:
            await connection.execute(
                update(commissions).where(self._of_run).values(is_open=False, **last)
            )

    async def drop_jobs(self) -> None:
        """Whatever is left in the queue from work that has been closed. Workers then let go too."""
        is_open = select(commissions).where(self._of_run, commissions.c.is_open).exists()
        if self._database.has_queue:
            async with self._database.transaction() as connection:
                await connection.execute(
                    delete(jobs).where(jobs.c.queue_name == self.queue, ~is_open)
                )

    async def remove(self) -> None:
        async with self._database.transaction() as connection:
            await connection.execute(delete(commissions).where(self._of_run))
