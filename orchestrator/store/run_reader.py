"""Going through a stored run a page at a time, so that its size does not matter to memory."""

from collections import defaultdict
from collections.abc import AsyncIterator, Iterable, Sequence
from typing import Any

from anyio.lowlevel import checkpoint
from sqlalchemy import ColumnElement, Row, Table, func, select, true, tuple_

from orchestrator.store import schema
from orchestrator.store.database import Database
from orchestrator.store.job_record import JobRecord
from orchestrator.store.old_usage import (
    mark_unpriced_steps,
    reports_own_usage,
    with_unpriced_marked,
)
from orchestrator.store.report_cache import ReportCache
from orchestrator.store.run_signals import still_current
from vitascope._core import trial_status
from vitascope._core.chunks import chunks
from vitascope.v1 import trajectory_pb2 as pb
from vitascope.v1.diagnosis_pb2 import Diagnosis
from vitascope.v1.orchestrator_pb2 import Run, Task, TaskKey, Trial

_SUMMARIES_AT_ONCE = 2000
# So few stay in the processor's cache, which makes a report a quarter quicker.
_PARSED_AT_ONCE = 250
_Place = tuple[int, int]


class RunReader:
    def __init__(self, database: Database, run_row: Row[Any]) -> None:
        self.id: int = run_row.id
        self.run = Run.FromString(run_row.run)
        self.job_record = JobRecord(database, self.id)
        self.report_cache = ReportCache(database, self.id)
        self._database = database

    async def is_going_on(self) -> bool:
        """Whether a process is working on this run, or a server is going to."""
        return await self.job_record.is_open() or await self._database.is_claimed(self.run.name)

    async def tasks(self) -> AsyncIterator[Task]:
        tasks, blobs = schema.tasks.c, schema.blobs.c
        query = (
            select(tasks.position, blobs.packed)
            .where(tasks.run_id == self.id, blobs.digest == tasks.task_digest)
            .order_by(tasks.position)
            .limit(schema.BODIES_AT_ONCE)
        )
        last = -1
        while rows := await self._database.read(query.where(tasks.position > last)):
            for row in rows:
                yield schema.unpack(Task, row.packed)
            last = rows[-1].position

    async def pages(
        self, task_id: str = "", *, full: bool = False, kind: type[Trial] = Trial
    ) -> AsyncIterator[list[Trial]]:
        """The planned trials as they are stored, by task and then by number."""
        table = schema.trials.c
        size = schema.BODIES_AT_ONCE if full else _SUMMARIES_AT_ONCE
        query = (
            select(table.position, table.number, table.trial)
            .where(table.run_id == self.id, await self._of_tasks_named(task_id))
            .order_by(table.position, table.number)
            .limit(size)
        )
        place, last = tuple_(table.position, table.number), (-1, -1)
        while True:
            rows: list[Any] = await self._database.read(query.where(place > last))
            for page in chunks(rows, _PARSED_AT_ONCE):
                trials = list(map(kind.FromString, self.up_to_date(row[2] for row in page)))
                if full:
                    await self._fill_in(dict(zip((row[:2] for row in page), trials, strict=True)))
                yield trials
            if len(rows) < size:
                return
            last = rows[-1][:2]
            await checkpoint()

    async def reported_pages(
        self, task_id: str = "", *, full: bool = False, kind: type[Trial] = Trial
    ) -> AsyncIterator[list[Trial]]:
        """The same, but a trial that nobody is going to play is invalid instead of pending."""
        going_on = await self.is_going_on()
        async for trials in self.pages(task_id, full=full, kind=kind):
            for trial in () if going_on else [trial for trial in trials if not trial.verdict]:
                trial_status.set_verdict(
                    trial, pb.VERDICT_INVALID, pb.BLAME_INFRA, trial_status.STOPPED
                )
            yield trials

    def up_to_date(self, summaries: Iterable[bytes]) -> Iterable[bytes]:
        """Stored trials, as this release would have stored them."""
        return map(with_unpriced_marked, summaries) if reports_own_usage(self.run) else summaries

    async def _of_tasks_named(self, task_id: str) -> ColumnElement[bool]:
        if not task_id:
            return true()
        tasks, ending = schema.tasks.c, task_id.encode()
        # The id is a key's last field, so the database can narrow the keys down without parsing.
        rows = await self._database.read(
            select(tasks.position, tasks.task_key).where(
                tasks.run_id == self.id,
                func.substr(tasks.task_key, func.length(tasks.task_key) - len(ending) + 1)
                == ending,
            )
        )
        named = [row.position for row in rows if TaskKey.FromString(row.task_key).id == task_id]
        return schema.trials.c.position.in_(named)

    async def _fill_in(self, trials: dict[_Place, Trial]) -> None:
        """Give each its latest conversation, its grades and its diagnosis."""
        places = list(trials)
        conversations = await self._rows_at(schema.conversations, places)
        grades = await self._rows_at(schema.grades, places)
        diagnoses = await self._rows_at(schema.diagnoses, places)
        settings = await self._packed_settings({position for position, _ in places})
        for place, trial in trials.items():
            if not trial.attempts:
                continue
            (latest,) = (row for row in conversations[place] if row.attempt == trial.attempts)
            trial.trajectory.CopyFrom(schema.unpack_trajectory(latest.packed, settings[place[0]]))
            if reports_own_usage(self.run):
                mark_unpriced_steps(trial.trajectory)
            for row in sorted(grades[place], key=lambda row: row.id):
                trial.grades.append(schema.unpack(pb.Grade, row.packed))
            trial.diagnosis.SetInParent()
            for row in diagnoses[place] if any(trial.signal_standings) else ():
                stored = schema.unpack(Diagnosis, row.packed)
                trial.diagnosis.CopyFrom(still_current(self.run, trial, stored))

    async def _rows_at(self, table: Table, places: Sequence[_Place]) -> dict[_Place, list[Any]]:
        """`places` are in order. Between the tasks of one id, there may be others."""
        place = tuple_(table.c.position, table.c.number)
        query = select(table).where(table.c.run_id == self.id)
        first, last = places[0], places[-1]
        positions = {position for position, _ in places}
        if len(positions) <= last[0] - first[0]:
            query = query.where(table.c.position.in_(positions))
        found = defaultdict(list)
        for row in await self._database.read(query.where(place >= first, place <= last)):
            found[row.position, row.number].append(row)
        return found

    async def _packed_settings(self, positions: set[int]) -> dict[int, bytes]:
        tasks, blobs = schema.tasks.c, schema.blobs.c
        rows = await self._database.read(
            select(tasks.position, blobs.packed).where(
                tasks.run_id == self.id,
                tasks.position.in_(positions),
                blobs.digest == tasks.setting_digest,
            )
        )
        return {row.position: row.packed for row in rows}
