"""The SQLite file: opening it, bringing it up to date, and transactions on it."""

import sqlite3
from collections.abc import AsyncIterator, Iterator
from contextlib import asynccontextmanager, contextmanager
from pathlib import Path
from typing import Any

import anyio
from filelock import FileLock
from sqlalchemy import URL, Connection, Executable, Row, event, inspect, text
from sqlalchemy.exc import DBAPIError
from sqlalchemy.ext.asyncio import AsyncConnection, create_async_engine

from orchestrator.store.schema import REVISION, VERSION_TABLE
from vitascope._errors import InputError, VitascopeError

_BUSY_SECONDS = 60


class Database:
    def __init__(self, location: str) -> None:
        if "://" in location and not location.startswith("sqlite:///"):
            scheme = location.partition("://")[0]  # The rest may hold a password.
            raise InputError(f"a store is the path of an SQLite file; {scheme}:// is not supported")
        self.path = Path(location.removeprefix("sqlite:///")).expanduser()
        self._engine = create_async_engine(
            URL.create("sqlite+aiosqlite", database=str(self.path.resolve())),
            connect_args={"timeout": _BUSY_SECONDS},
            pool_timeout=None,
        )
        event.listen(self._engine.sync_engine, "connect", _configure)
        # SQLite has one writer at a time, and waiting here is cheaper than waiting there.
        self._writing = anyio.Lock()
        self._ready = False

    async def prepare(self, *, create: bool) -> bool:
        """Open and migrate the store. False if there is none and none is to be made."""
        async with self._writing:
            if not self._ready and (create or self.path.exists()):
                with self._explaining(InputError):
                    self.path.parent.mkdir(parents=True, exist_ok=True)
                    async with self._engine.connect() as connection:
                        await connection.run_sync(self._migrate)
                self._ready = True
        return self._ready

    async def read(self, query: Executable) -> list[Row[Any]]:
        # A query cut off halfway would cost its connection, and none takes long.
        with anyio.CancelScope(shield=True), self._explaining(VitascopeError):
            async with self._engine.connect() as connection:
                rows = list(await connection.execute(query))
        return rows

    @asynccontextmanager
    async def transaction(self) -> AsyncIterator[AsyncConnection]:
        with self._explaining(VitascopeError):
            async with self._writing, self._engine.begin() as connection:
                yield connection

    async def aclose(self) -> None:
        with anyio.CancelScope(shield=True):
            await self._engine.dispose()

    def lock(self, name: str) -> FileLock:
        """A lock between processes, which the system lets go of when its holder dies."""
        path = self.path.resolve()
        return FileLock(path.with_name(f"{path.name}-locks") / name, thread_local=False)

    def _migrate(self, connection: Connection) -> None:
        if self._revision(connection) == REVISION:
            return
        # Imported here because it is slow to import and seldom needed.
        from alembic import command
        from alembic.config import Config
        from alembic.util import CommandError

        config = Config(attributes={"connection": connection})
        config.set_main_option("script_location", "orchestrator.store:migrations")
        with self.lock("migration"):
            connection.exec_driver_sql("PRAGMA journal_mode = WAL")
            connection.exec_driver_sql("BEGIN IMMEDIATE")
            try:
                command.upgrade(config, "head")
            except CommandError:
                raise InputError(
                    f"the store {self.path} has format {self._revision(connection)}, and this "
                    f"Vitascope knows formats up to {REVISION}: upgrade Vitascope"
                ) from None
            connection.commit()

    def _revision(self, connection: Connection) -> str | None:
        tables = inspect(connection).get_table_names()
        if VERSION_TABLE in tables:
            return connection.execute(text(f"SELECT version_num FROM {VERSION_TABLE}")).scalar()
        if tables:
            raise InputError(f"{self.path} is a database, but not a Vitascope store")
        return None

    @contextmanager
    def _explaining(self, kind: type[VitascopeError]) -> Iterator[None]:
        try:
            yield
        except (DBAPIError, sqlite3.Error, OSError) as error:
            cause = getattr(error, "orig", None) or getattr(error, "strerror", None) or error
            raise kind(f"cannot use the store {self.path}: {cause}") from None


def _configure(connection: Any, _: object) -> None:
    # With a write-ahead log, a commit then survives the process being killed. A power cut can
    # lose the last few, which a resumed run plays again.
    connection.cursor().execute("PRAGMA synchronous = NORMAL")
