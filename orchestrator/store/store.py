"""The runs in a store."""

import hashlib
from collections.abc import Sequence
from contextlib import ExitStack

import anyio
from filelock import Timeout
from google.protobuf.message import Message
from sqlalchemy import insert, select
from sqlalchemy.dialects import sqlite

from orchestrator.store import schema
from orchestrator.store.database import Database
from orchestrator.store.run_store import RunStore, run_lock
from vitascope._errors import InputError, NotFoundError, PreconditionError, unknown_name
from vitascope.v1.orchestrator_pb2 import Run, Task, TaskKey, Trial
from vitascope.v1.trajectory_pb2 import Setting

# A reader holds a run's lock for an instant, to see whether anyone else does.
_CLAIM_SECONDS = 0.5


class Store:
    """Nothing is made on disk until a run is claimed."""

    def __init__(self, location: str) -> None:
        self._database = Database(location)

    async def open(self) -> None:
        await self._database.prepare(create=True)

    async def aclose(self) -> None:
        await self._database.aclose()

    async def claim(self, name: str) -> ExitStack:
        """The sole right to work on a run, until the stack is closed."""
        await self.open()
        lock = run_lock(self._database, name)
        try:
            await anyio.to_thread.run_sync(lock.acquire, _CLAIM_SECONDS)
        except Timeout:
            raise PreconditionError(f"the run {name!r} is going on already") from None
        except OSError as error:
            raise InputError(
                f"cannot write beside the store {self._database.path}: {error}"
            ) from None
        claim = ExitStack()
        claim.callback(lock.release)
        return claim

    async def runs(self) -> list[Run]:
        if not await self._database.prepare(create=False):
            return []
        rows = await self._database.read(select(schema.runs.c.run).order_by(schema.runs.c.id))
        return [Run.FromString(row.run) for row in rows]

    async def find(self, name: str) -> RunStore | None:
        if not await self._database.prepare(create=False):
            return None
        for row in await self._database.read(select(schema.runs).where(schema.runs.c.name == name)):
            keys = await self._database.read(
                select(schema.tasks.c.task_key)
                .where(schema.tasks.c.run_id == row.id)
                .order_by(schema.tasks.c.position)
            )
            run = Run.FromString(row.run)
            return RunStore(self._database, row.id, run, [TaskKey.FromString(k) for (k,) in keys])
        return None

    async def get(self, name: str) -> RunStore:
        if found := await self.find(name):
            return found
        if not self._database.path.exists():
            raise NotFoundError(f"there is no store at {self._database.path}, so no run {name!r}")
        names = [run.name for run in reversed(await self.runs())]
        raise NotFoundError(f"{self._database.path}: {unknown_name('run', name, names)}")

    async def create(
        self, run: Run, tasks: Sequence[Task], settings: Sequence[Setting], trials: Sequence[Trial]
    ) -> RunStore:
        """Store a run with its whole plan, or nothing. Imported trials are left as summaries."""
        blobs: dict[str, bytes] = {}

        def digest_of(message: Message) -> str:
            digest = hashlib.sha256(message.SerializeToString(deterministic=True)).hexdigest()
            blobs[digest] = schema.pack(message)
            return digest

        rows = [
            {
                "position": position,
                "task_key": task.key.SerializeToString(),
                "task_digest": digest_of(task),
                "setting_digest": digest_of(setting),
            }
            for position, (task, setting) in enumerate(zip(tasks, settings, strict=True))
        ]
        async with self._database.transaction() as connection:
            new_run = insert(schema.runs).values(name=run.name, run=run.SerializeToString())
            run_id = (await connection.execute(new_run.returning(schema.runs.c.id))).scalar_one()
            await connection.execute(
                sqlite.insert(schema.blobs).on_conflict_do_nothing(),
                [{"digest": digest, "packed": packed} for digest, packed in blobs.items()],
            )
            await connection.execute(insert(schema.tasks).values(run_id=run_id), rows)
            stored = RunStore(self._database, run_id, run, [task.key for task in tasks])
            await stored.insert_trials(connection, trials)
        return stored
