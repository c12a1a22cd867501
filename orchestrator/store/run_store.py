"""One stored run: its tasks, and its trials with their conversations and grades."""

from collections.abc import AsyncIterator, Awaitable, Callable, Sequence
from contextlib import asynccontextmanager
from typing import Any, NamedTuple

from sqlalchemy import ColumnElement, Row, Select, Table, and_, bindparam, insert, select, update
from sqlalchemy.ext.asyncio import AsyncConnection

from orchestrator import standing
from orchestrator.store import schema
from orchestrator.store.commission import Commission
from orchestrator.store.database import Database
from vitascope.v1 import trajectory_pb2 as pb
from vitascope.v1.orchestrator_pb2 import Run, Task, TaskKey, Trial

TaskId = tuple[str, pb.Language.ValueType, str]
Fence = Callable[[AsyncConnection], Awaitable[None]]
"""Runs first in each write of a trial, and raises if that is no longer ours to write."""
_UPDATE_TRIAL = update(schema.trials).where(
    *(
        schema.trials.c[column] == bindparam(f"of_{column}")
        for column in ("run_id", "position", "number")
    )
)
_ADD_CONVERSATION = insert(schema.conversations)
_ADD_GRADE = insert(schema.grades)


def task_id(key: TaskKey) -> TaskId:
    return key.suite, key.language, key.id


class TrialPlace(NamedTuple):
    run_id: int
    position: int
    number: int


class RunStore:
    def __init__(
        self,
        database: Database,
        run_row: Row[Any],
        task_rows: Sequence[Any],
        fence: Fence | None = None,
    ) -> None:
        self.id: int = run_row.id
        self.run = Run.FromString(run_row.run)
        self.commission = Commission(database, self.id)
        self._database = database
        self._fence = fence
        self._positions = {task_id(TaskKey.FromString(r.task_key)): r.position for r in task_rows}
        self._setting_digests = {row.position: row.setting_digest for row in task_rows}

    async def is_going_on(self) -> bool:
        """Whether a process is working on this run, or a server is going to."""
        return await self.commission.is_open() or await self._database.is_claimed(self.run.name)

    def place(self, trial: Trial) -> TrialPlace:
        return TrialPlace(self.id, self._positions[task_id(trial.task)], trial.number)

    def has_setting(self, key: TaskKey, setting: pb.Setting) -> bool:
        return bool(self._setting_digests[self._positions[task_id(key)]] == schema.digest(setting))

    async def tasks(self) -> AsyncIterator[Task]:
        for position in self._positions.values():
            (row,) = await self._database.read(self._blob_of(position, "task_digest"))
            yield schema.unpack(Task, row.packed)

    async def setting(self, key: TaskKey) -> pb.Setting:
        (row,) = await self._database.read(
            self._blob_of(self._positions[task_id(key)], "setting_digest")
        )
        return schema.unpack(pb.Setting, row.packed)

    async def trials(self) -> list[Trial]:
        """Every planned trial as it is stored, without its conversation and grades."""
        table = schema.trials
        rows = await self._database.read(
            select(table.c.trial)
            .where(table.c.run_id == self.id)
            .order_by(table.c.position, table.c.number)
        )
        return [Trial.FromString(row.trial) for row in rows]

    async def reported_trials(self) -> list[Trial]:
        """The same, but a trial that nobody is going to play is invalid instead of pending."""
        going_on = await self.is_going_on()
        trials = await self.trials()
        for trial in trials:
            if trial.verdict == pb.VERDICT_UNSPECIFIED and not going_on:
                standing.set_verdict(trial, pb.VERDICT_INVALID, pb.BLAME_INFRA, standing.STOPPED)
        return trials

    async def refresh(self, trial: Trial) -> bool:
        """Read what another process has made of the trial. False if it is as it was."""
        table, before = schema.trials, trial.SerializeToString()
        (row,) = await self._database.read(select(table.c.trial).where(self._of(table, trial)))
        trial.ParseFromString(row.trial)
        return trial.SerializeToString() != before

    async def trajectory(self, trial: Trial) -> pb.Trajectory:
        """The trial's latest conversation."""
        table = schema.conversations
        setting = self._blob_of(self.place(trial).position, "setting_digest").label("setting")
        (row,) = await self._database.read(
            select(table.c.packed, setting).where(
                self._of(table, trial), table.c.attempt == trial.attempts
            )
        )
        trajectory = schema.unpack(pb.Trajectory, row.packed)
        trajectory.setting.CopyFrom(schema.unpack(pb.Setting, row.setting))
        return trajectory

    async def in_full(self, summary: Trial) -> Trial:
        trial = Trial()
        trial.CopyFrom(summary)
        if trial.attempts:
            trial.trajectory.CopyFrom(await self.trajectory(trial))
            trial.grades.extend(await self.grades(trial))
        return trial

    async def grades(self, trial: Trial) -> list[pb.Grade]:
        table = schema.grades
        rows = await self._database.read(
            select(table.c.packed).where(self._of(table, trial)).order_by(table.c.id)
        )
        return [schema.unpack(pb.Grade, row.packed) for row in rows]

    async def add_conversation(self, trial: Trial, trajectory: pb.Trajectory) -> None:
        row, summary = self._conversation_row(trial, trajectory), self._update_row(trial)
        async with self._fenced() as connection:
            await connection.execute(_ADD_CONVERSATION, row)
            await connection.execute(_UPDATE_TRIAL, summary)

    async def add_grade(self, trial: Trial, grade: pb.Grade | None) -> None:
        """Store the trial's new verdict, and the grade behind it if the judge could be reached."""
        async with self._fenced() as connection:
            if grade:
                await connection.execute(_ADD_GRADE, self._grade_row(trial, grade))
            await connection.execute(_UPDATE_TRIAL, self._update_row(trial))

    async def update(self, *, added: Sequence[Trial] = (), changed: Sequence[Trial] = ()) -> None:
        """Store `self.run` as it now is, together with these trials."""
        async with self._database.transaction() as connection:
            await connection.execute(
                update(schema.runs)
                .where(schema.runs.c.id == self.id)
                .values(run=self.run.SerializeToString())
            )
            await self.insert_trials(connection, added)
            if changed:
                await connection.execute(_UPDATE_TRIAL, list(map(self._update_row, changed)))

    async def insert_trials(self, connection: AsyncConnection, trials: Sequence[Trial]) -> None:
        """Moves any trajectory and grades out of each trial, into their own tables."""
        conversations = [self._conversation_row(t, t.trajectory) for t in trials if t.attempts]
        grades = [self._grade_row(trial, grade) for trial in trials for grade in trial.grades]
        for trial in trials:
            trial.ClearField("trajectory")
            trial.ClearField("grades")
        summaries = [self._key(trial) | {"trial": trial.SerializeToString()} for trial in trials]
        for table, rows in (
            (schema.trials, summaries),
            (schema.conversations, conversations),
            (schema.grades, grades),
        ):
            if rows:
                await connection.execute(insert(table), rows)

    @asynccontextmanager
    async def _fenced(self) -> AsyncIterator[AsyncConnection]:
        async with self._database.transaction() as connection:
            if self._fence:
                await self._fence(connection)
            yield connection

    def _key(self, trial: Trial) -> dict[str, Any]:
        return self.place(trial)._asdict()

    def _of(self, table: Table, trial: Trial) -> ColumnElement[bool]:
        return and_(*(table.c[column] == value for column, value in self._key(trial).items()))

    def _blob_of(self, position: int, digest_column: str) -> Select[Any]:
        tasks = schema.tasks
        return select(schema.blobs.c.packed).where(
            schema.blobs.c.digest == tasks.c[digest_column],
            tasks.c.run_id == self.id,
            tasks.c.position == position,
        )

    def _update_row(self, trial: Trial) -> dict[str, Any]:
        key = {f"of_{column}": value for column, value in self._key(trial).items()}
        return key | {"trial": trial.SerializeToString()}

    def _conversation_row(self, trial: Trial, trajectory: pb.Trajectory) -> dict[str, Any]:
        own = pb.Trajectory()
        own.CopyFrom(trajectory)
        own.ClearField("setting")  # It is the same for every trial, and is kept with the task.
        return self._key(trial) | {"attempt": trial.attempts, "packed": schema.pack(own)}

    def _grade_row(self, trial: Trial, grade: pb.Grade) -> dict[str, Any]:
        return self._key(trial) | {"packed": schema.pack(grade)}
