"""Running the migrations. Alembic is slow to import, so this is imported only when it is needed."""

from pathlib import Path

from alembic import command
from alembic.config import Config
from sqlalchemy import URL, Connection, MetaData, NullPool, create_engine, insert, select

from orchestrator.store.schema import BODIES_AT_ONCE, VERSION_TABLE


def upgrade(connection: Connection, revision: str = "head") -> None:
    """Migrate within the connection's transaction, which the caller commits."""
    config = Config(attributes={"connection": connection})
    config.set_main_option("script_location", "orchestrator.store:migrations")
    command.upgrade(config, revision)


def write_upgraded_copy(source: Connection, revision: str, path: Path) -> None:
    """Copy a store of format `revision` to a new SQLite file, and migrate the copy."""
    engine = create_engine(URL.create("sqlite", database=str(path)), poolclass=NullPool)
    with engine.begin() as copy:
        upgrade(copy, revision)
        metadata = MetaData()
        metadata.reflect(copy, only=lambda name, _: name != VERSION_TABLE)
        for table in metadata.sorted_tables:
            rows = source.execute(select(table).execution_options(yield_per=BODIES_AT_ONCE))
            for batch in rows.partitions():
                copy.execute(insert(table), [row._asdict() for row in batch])
        upgrade(copy)
