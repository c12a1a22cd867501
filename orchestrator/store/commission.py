"""A server's standing order to work on a run. It outlasts the process that took it."""

import json
from dataclasses import dataclass

from sqlalchemy import delete, insert, select, update

from orchestrator.store.database import Database
from orchestrator.store.schema import commissions, jobs
from orchestrator.terms import Terms
from vitascope.v1.orchestrator_pb2 import WatchRunResponse


@dataclass(frozen=True)
class Standing:
    is_open: bool
    terms: Terms
    progress: WatchRunResponse


class Commission:
    def __init__(self, database: Database, run_id: int) -> None:
        self._database = database
        self._run_id = run_id
        self.queue = f"run-{run_id}"
        self._of_run = commissions.c.run_id == run_id

    async def read(self) -> Standing | None:
        for row in await self._database.read(select(commissions).where(self._of_run)):
            terms = Terms(**json.loads(row.terms_json))
            return Standing(row.is_open, terms, WatchRunResponse.FromString(row.progress))
        return None

    async def is_open(self) -> bool:
        standing = await self.read()
        return bool(standing and standing.is_open)

    async def open(self, terms: Terms, progress: WatchRunResponse) -> None:
        row = {
            "terms_json": json.dumps(vars(terms)),
            "is_open": True,
            "progress": progress.SerializeToString(),
        }
        async with self._database.transaction() as connection:
            await connection.execute(delete(commissions).where(self._of_run))
            await connection.execute(insert(commissions).values(run_id=self._run_id, **row))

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
