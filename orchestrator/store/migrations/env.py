"""Alembic runs this file, inside the transaction that `Database` has begun."""

from alembic import context

from orchestrator.store.schema import VERSION_TABLE

context.configure(connection=context.config.attributes["connection"], version_table=VERSION_TABLE)
context.run_migrations()
