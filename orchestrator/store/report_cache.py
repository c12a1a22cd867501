"""A finished run's report, kept so that reading it takes no longer for a larger run."""

from sqlalchemy import bindparam, delete, insert, select
from sqlalchemy.ext.asyncio import AsyncConnection

from orchestrator.store.database import Database
from orchestrator.store.schema import pack, reports, unpack
from vitascope._core.text import fingerprint
from vitascope._core.version import __version__
from vitascope.v1.orchestrator_pb2 import DESCRIPTOR, Report

# Another release may add a run up differently, so each trusts only the reports that it made.
_EDITION = fingerprint(__version__, DESCRIPTOR.serialized_pb)
_DROP = delete(reports).where(reports.c.run_id == bindparam("run_id"))


class ReportCache:
    def __init__(self, database: Database, run_id: int) -> None:
        self._database = database
        self._run_id = run_id

    async def read(self) -> Report | None:
        query = select(reports.c.packed).where(
            reports.c.run_id == self._run_id, reports.c.edition == _EDITION
        )
        for row in await self._database.read(query):
            return unpack(Report, row.packed)
        return None

    async def write(self, report: Report) -> None:
        """Only for the holder of the run's claim, once no trial will change."""
        row = {"run_id": self._run_id, "edition": _EDITION, "packed": pack(report)}
        async with self._database.transaction() as connection:
            await self.drop(connection)
            await connection.execute(insert(reports), row)

    async def drop(self, connection: AsyncConnection) -> None:
        await connection.execute(_DROP, {"run_id": self._run_id})
