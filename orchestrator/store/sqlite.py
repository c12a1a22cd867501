"""A store in one SQLite file, with file locks beside it."""

import sqlite3
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

import anyio
from filelock import FileLock, Timeout
from sqlalchemy import URL, Connection, Insert, Table, event
from sqlalchemy.dialects.sqlite import insert
from sqlalchemy.exc import DBAPIError
from sqlalchemy.ext.asyncio import create_async_engine

from orchestrator.store.claim import CLAIM_SECONDS, Claim
from orchestrator.store.database import Database
from vitascope._errors import InputError, VitascopeError
from vitascope._text import fingerprint

_BUSY_SECONDS = 60


class Sqlite(Database):
    def __init__(self, path: Path) -> None:
        self.label = str(path)
        self._path = path.resolve()
        self._engine = create_async_engine(
            URL.create("sqlite+aiosqlite", database=str(self._path)),
            connect_args={"timeout": _BUSY_SECONDS},
            pool_timeout=None,
        )
        event.listen(self._engine.sync_engine, "connect", _configure)
        # SQLite has one writer at a time, and waiting here is cheaper than waiting there.
        self._writing = anyio.Lock()

    async def claim(self, run: str) -> Claim | None:
        lock = self._run_lock(run)
        try:
            await anyio.to_thread.run_sync(lock.acquire, CLAIM_SECONDS)
        except Timeout:
            return None
        except OSError as error:
            raise InputError(f"cannot write beside the store {self.label}: {error}") from None
        return _FileClaim(lock)

    async def is_claimed(self, run: str) -> bool:
        lock = self._run_lock(run)
        try:
            if await anyio.Path(lock.lock_file).exists():
                lock.acquire(blocking=False)
                lock.release()
        except OSError as error:
            return isinstance(error, Timeout)
        return False

    def insert_missing(self, table: Table) -> Insert:
        return insert(table).on_conflict_do_nothing()

    def _may_open(self, *, create: bool) -> bool:
        if create:
            self._path.parent.mkdir(parents=True, exist_ok=True)
        return create or self._path.exists()

    @contextmanager
    def _migrating(self, connection: Connection) -> Iterator[None]:
        with self._lock("migration"):
            connection.exec_driver_sql("PRAGMA journal_mode = WAL")
            connection.exec_driver_sql("BEGIN IMMEDIATE")
            yield

    @contextmanager
    def _explaining(self, kind: type[VitascopeError]) -> Iterator[None]:
        try:
            yield
        except (DBAPIError, sqlite3.Error, OSError) as error:
            cause = getattr(error, "orig", None) or getattr(error, "strerror", None) or error
            raise kind(f"cannot use the store {self.label}: {cause}") from None

    def _run_lock(self, run: str) -> FileLock:
        return self._lock(f"run-{fingerprint(run)}")

    def _lock(self, name: str) -> FileLock:
        return FileLock(self._path.with_name(f"{self._path.name}-locks") / name, thread_local=False)


class _FileClaim(Claim):
    def __init__(self, lock: FileLock) -> None:
        self._lock = lock

    async def verify(self) -> None:
        """A file lock lasts as long as its process."""

    async def _release(self) -> None:
        self._lock.release()


def _configure(connection: Any, _: object) -> None:
    # With a write-ahead log, a commit then survives the process being killed. A power cut can
    # lose the last few, which a resumed run plays again.
    connection.cursor().execute("PRAGMA synchronous = NORMAL")
