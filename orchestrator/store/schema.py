"""The tables as the newest migration leaves them. Their payloads are the contracts' messages."""

import hashlib
import zlib
from typing import TypeVar

from google.protobuf.message import Message
from sqlalchemy import (
    Boolean,
    Column,
    ForeignKey,
    Index,
    Integer,
    LargeBinary,
    MetaData,
    String,
    Table,
    column,
    table,
)

from vitascope.v1.trajectory_pb2 import Setting, Trajectory

_Message = TypeVar("_Message", bound=Message)
REVISION = "0001"
VERSION_TABLE = "vitascope_version"
# How many tasks or conversations one statement reads or writes.
BODIES_AT_ONCE = 50
metadata = MetaData()


def _trial_key() -> list[Column[int]]:
    return [
        Column("run_id", Integer, ForeignKey("runs.id"), primary_key=True),
        Column("position", Integer, primary_key=True),
        Column("number", Integer, primary_key=True),
    ]


runs = Table(
    "runs",
    metadata,
    Column("id", Integer, primary_key=True),
    Column("name", String, nullable=False, unique=True),
    Column("run", LargeBinary, nullable=False),
)
# Tasks, settings and questions by their hash, so that a suite run every night is stored once.
blobs = Table(
    "blobs",
    metadata,
    Column("digest", String, primary_key=True),
    Column("packed", LargeBinary, nullable=False),
)
tasks = Table(
    "tasks",
    metadata,
    Column("run_id", Integer, ForeignKey("runs.id"), primary_key=True),
    Column("position", Integer, primary_key=True),
    Column("task_key", LargeBinary, nullable=False),
    Column("task_digest", String, ForeignKey("blobs.digest"), nullable=False),
    Column("setting_digest", String, ForeignKey("blobs.digest"), nullable=False),
)
trials = Table("trials", metadata, *_trial_key(), Column("trial", LargeBinary, nullable=False))
commissions = Table(
    "commissions",
    metadata,
    Column("run_id", Integer, ForeignKey("runs.id"), primary_key=True),
    Column("is_open", Boolean, nullable=False),
    Column("terms_json", String, nullable=False),
    Column("progress", LargeBinary, nullable=False),
)
reports = Table(
    "reports",
    metadata,
    Column("run_id", Integer, ForeignKey("runs.id"), primary_key=True),
    Column("edition", String, nullable=False),
    Column("packed", LargeBinary, nullable=False),
)
diagnoses = Table(
    "diagnoses", metadata, *_trial_key(), Column("packed", LargeBinary, nullable=False)
)
answers = Table(
    "answers",
    metadata,
    Column("key", String, primary_key=True),
    Column("question_digest", String, ForeignKey("blobs.digest"), nullable=False),
    Column("packed", LargeBinary, nullable=False),
)
# Rows of the last two tables are only ever added.
conversations = Table(
    "conversations",
    metadata,
    *_trial_key(),
    Column("attempt", Integer, primary_key=True),
    Column("packed", LargeBinary, nullable=False),
)
grades = Table(
    "grades",
    metadata,
    Column("id", Integer, primary_key=True),
    Column("run_id", Integer, ForeignKey("runs.id"), nullable=False),
    Column("position", Integer, nullable=False),
    Column("number", Integer, nullable=False),
    Column("packed", LargeBinary, nullable=False),
    Index("grades_of_trial", "run_id", "position", "number"),
)

# What we use of the queue's own table, which only PostgreSQL has.
jobs = table("procrastinate_jobs", column("id"), column("queue_name"))


def digest(message: Message) -> str:
    return hashlib.sha256(message.SerializeToString(deterministic=True)).hexdigest()


def pack(message: Message) -> bytes:
    # The lowest level gets most of the saving for a third of the time.
    return zlib.compress(message.SerializeToString(), level=1)


def unpack(kind: type[_Message], packed: bytes) -> _Message:
    return kind.FromString(zlib.decompress(packed))


def unpack_trajectory(packed: bytes, tasks_setting: bytes) -> Trajectory:
    """A conversation is stored without its setting, if that is its task's."""
    trajectory = unpack(Trajectory, packed)
    if not trajectory.HasField("setting"):
        trajectory.setting.CopyFrom(unpack(Setting, tasks_setting))
    return trajectory
