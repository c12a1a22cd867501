"""Runs, their tasks and trials, what is stored of each trial, and the queue."""

from alembic import op
from sqlalchemy import Boolean, Column, ForeignKey, Integer, LargeBinary, String

revision = "0001"
down_revision = None


def upgrade() -> None:
    def of_run(*numbers: str, key: bool = True) -> list[Column[int]]:
        run = Column("run_id", Integer, ForeignKey("runs.id"), primary_key=key, nullable=False)
        return [run, *(Column(name, Integer, primary_key=key, nullable=False) for name in numbers)]

    def binary(name: str) -> Column[bytes]:
        return Column(name, LargeBinary, nullable=False)

    def blob(name: str) -> Column[str]:
        return Column(name, String, ForeignKey("blobs.digest"), nullable=False)

    op.create_table(
        "runs",
        Column("id", Integer, primary_key=True),
        Column("name", String, nullable=False, unique=True),
        binary("run"),
    )
    op.create_table("blobs", Column("digest", String, primary_key=True), binary("packed"))
    op.create_table(
        "tasks",
        *of_run("position"),
        binary("task_key"),
        blob("task_digest"),
        blob("setting_digest"),
    )
    op.create_table("trials", *of_run("position", "number"), binary("trial"))
    op.create_table("conversations", *of_run("position", "number", "attempt"), binary("packed"))
    op.create_table(
        "grades",
        Column("id", Integer, primary_key=True),
        *of_run("position", "number", key=False),
        binary("packed"),
    )
    op.create_index("grades_of_trial", "grades", ["run_id", "position", "number"])
    op.create_table("diagnoses", *of_run("position", "number"), binary("packed"))
    op.create_table(
        "answers",
        Column("key", String, primary_key=True),
        blob("question_digest"),
        binary("packed"),
    )
    op.create_table(
        "commissions",
        *of_run(),
        Column("is_open", Boolean, nullable=False),
        Column("terms_json", String, nullable=False),
        binary("progress"),
    )
    op.create_table(
        "reports", *of_run(), Column("edition", String, nullable=False), binary("packed")
    )
    if op.get_bind().dialect.name == "postgresql":
        from procrastinate.schema import SchemaManager

        op.get_bind().exec_driver_sql(SchemaManager.get_schema().replace("%", "%%"))
