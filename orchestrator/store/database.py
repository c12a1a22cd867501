"""What the store needs of a database: opening it, bringing it up to date, and transactions."""

from abc import ABC, abstractmethod
from collections.abc import AsyncIterator
from contextlib import AbstractAsyncContextManager, AbstractContextManager, asynccontextmanager
from typing import Any

import anyio
from sqlalchemy import Connection, Executable, Insert, Row, Table, inspect, text
from sqlalchemy.ext.asyncio import AsyncConnection, AsyncEngine

from orchestrator.store.claim import Claim
from orchestrator.store.schema import REVISION, VERSION_TABLE, metadata
from vitascope._core.errors import InputError, VitascopeError


class Database(ABC):
    label: str
    """Names it for a person, with no password."""
    has_queue = False
    _engine: AsyncEngine
    _writing: AbstractAsyncContextManager[Any]
    _ready = False

    async def prepare(self, *, create: bool) -> bool:
        """Open and migrate the store. False if there is none and none is to be made."""
        if not self._ready:
            async with self._writing:
                with anyio.CancelScope(shield=True), self._explaining(InputError):
                    if self._may_open(create=create):
                        async with self._engine.connect() as connection:
                            self._ready = await connection.run_sync(self._migrate, create)
        return self._ready

    async def read(self, query: Executable) -> list[Row[Any]]:
        # A query cut off halfway would cost its connection, and none takes long.
        with anyio.CancelScope(shield=True), self._explaining(VitascopeError):
            async with self._engine.connect() as connection:
                rows = list(await connection.execute(query))
        return rows

    @asynccontextmanager
    async def transaction(self) -> AsyncIterator[AsyncConnection]:
        async with self._writing:
            with anyio.CancelScope(shield=True), self._explaining(VitascopeError):
                async with self._engine.begin() as connection:
                    yield connection

    async def aclose(self) -> None:
        with anyio.CancelScope(shield=True):
            await self._engine.dispose()

    @abstractmethod
    async def claim(self, run: str) -> Claim | None:
        """None if another holds it."""

    @abstractmethod
    async def is_claimed(self, run: str) -> bool: ...

    @abstractmethod
    def insert_missing(self, table: Table) -> Insert:
        """An insert that skips the rows whose keys are there already."""

    def _may_open(self, *, create: bool) -> bool:
        return True

    @abstractmethod
    def _migrating(self, connection: Connection) -> AbstractContextManager[None]:
        """A transaction in which no other process migrates."""

    @abstractmethod
    def _explaining(self, kind: type[VitascopeError]) -> AbstractContextManager[None]:
        """Turns the driver's errors into ours."""

    def _migrate(self, connection: Connection, create: bool) -> bool:
        revision = self._revision(connection)
        if revision == REVISION or not (revision or create):
            return bool(revision)
        if not (revision or self.has_queue):
            with self._migrating(connection):
                if not self._revision(connection):  # Or another process came first.
                    _create_newest(connection)
                connection.commit()
            return self._migrate(connection, create)
        # Imported here because it is slow to import and seldom needed.
        from alembic import command
        from alembic.config import Config
        from alembic.util import CommandError

        config = Config(attributes={"connection": connection})
        config.set_main_option("script_location", "orchestrator.store:migrations")
        with self._migrating(connection):
            try:
                command.upgrade(config, "head")
            except CommandError:
                raise InputError(
                    f"the store {self.label} has format {revision}, and this "
                    f"Vitascope knows formats up to {REVISION}: upgrade Vitascope"
                ) from None
            connection.commit()
        return True

    def _revision(self, connection: Connection) -> str | None:
        tables = inspect(connection).get_table_names()
        if VERSION_TABLE in tables:
            return connection.execute(text(f"SELECT version_num FROM {VERSION_TABLE}")).scalar()
        if tables:
            raise InputError(f"{self.label} is a database, but not a Vitascope store")
        return None


def _create_newest(connection: Connection) -> None:
    """As the migrations would leave it, which a test checks, without the time to import Alembic."""
    metadata.create_all(connection, checkfirst=False)
    connection.execute(text(f"CREATE TABLE {VERSION_TABLE} (version_num VARCHAR(32) PRIMARY KEY)"))
    connection.execute(text(f"INSERT INTO {VERSION_TABLE} VALUES ('{REVISION}')"))
