"""What models have answered on signals, by a hash of the evidence and the judge, for all runs."""

from collections.abc import Iterable, Mapping

from sqlalchemy import select

from orchestrator.store.database import Database
from orchestrator.store.schema import answers, pack, unpack
from vitascope.v1.diagnosis_pb2 import SignalResult


class Answers:
    def __init__(self, database: Database) -> None:
        self._database = database

    async def find(self, keys: Iterable[str]) -> list[SignalResult]:
        rows = await self._database.read(select(answers).where(answers.c.key.in_(list(keys))))
        return [unpack(SignalResult, row.packed) for row in rows]

    async def add(self, results: Mapping[str, SignalResult]) -> None:
        if rows := [{"key": key, "packed": pack(results[key])} for key in sorted(results)]:
            async with self._database.transaction() as connection:
                await connection.execute(self._database.insert_missing(answers), rows)
