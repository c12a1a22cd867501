"""A cache of models' signal results for all runs, by a hash of the evidence and the judge."""

from collections.abc import Iterable, Mapping

from sqlalchemy import select

from orchestrator.store.database import Database
from orchestrator.store.schema import answers, blobs, digest, pack, unpack
from vitascope.v1.diagnosis_pb2 import Diagnosis, Question, SignalResult


class Answers:
    def __init__(self, database: Database) -> None:
        self._database = database

    async def find(self, keys: Iterable[str]) -> Diagnosis:
        """Give the cached results, and the questions that they answered."""
        wanted = select(answers, blobs.c.packed.label("question")).join(blobs)
        rows = await self._database.read(wanted.where(answers.c.key.in_(list(keys))))
        questions = {row.question_digest: row.question for row in rows}
        return Diagnosis(
            results=[unpack(SignalResult, row.packed) for row in rows],
            questions=[unpack(Question, packed) for packed in questions.values()],
        )

    async def add(self, results: Mapping[str, SignalResult], questions: Iterable[Question]) -> None:
        """Cache each result with the last of the questions that its signal was in."""
        if not results:
            return
        asked = {signal: question for question in questions for signal in question.signals}
        digests = {key: digest(asked[result.signal]) for key, result in results.items()}
        packed = {digests[key]: pack(asked[result.signal]) for key, result in results.items()}
        async with self._database.transaction() as connection:
            await connection.execute(
                self._database.insert_missing(blobs),
                [{"digest": name, "packed": packed[name]} for name in sorted(packed)],
            )
            await connection.execute(
                self._database.insert_missing(answers),
                [
                    {"key": key, "packed": pack(results[key]), "question_digest": digests[key]}
                    for key in sorted(results)
                ],
            )
