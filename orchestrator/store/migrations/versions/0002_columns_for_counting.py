"""Add columns for what is filtered or counted on, and fill in what format 0001 did not store.

This file uses only the contracts' messages, whose fields never change meaning. It reads each table
in batches, so its memory does not depend on the size of the store.
"""

import json
import zlib
from collections.abc import Iterator, Sequence
from contextlib import suppress
from typing import Any

import sqlalchemy as sa
from alembic import op

from vitascope.v1 import orchestrator_pb2 as pb
from vitascope.v1 import trajectory_pb2 as steps_pb
from vitascope.v1.user_sim_pb2 import UserSpec

revision = "0002"
down_revision = "0001"

_BODIES_AT_ONCE = 50
_SUMMARIES_AT_ONCE = 1000
_USERS_REMEMBERED = 10_000
_ROLES = ("agent", "user", "judge")
_AMOUNTS = (
    *("requests", "retries", "input_tokens", "output_tokens", "cached_input_tokens"),
    *("cost_usd", "unpriced_replies", "retry_wait_seconds"),
)
_ENUMS = ("stage", "verdict", "blame", "termination", "reply_standing")
_COUNTS = (
    *("attempts", "tool_calls", "rejected_user_drafts"),
    *("agent_outages", "agent_outages_after_acting"),
)
_TIMES = ("dispatch_time", "delivery_time", "book_time", "reservation_time")
_FIXED_LINES = {
    "Yes, go ahead.": steps_pb.USER_ACT_AGREE,
    "好的，就这么办。": steps_pb.USER_ACT_AGREE,
    "I am listening.": steps_pb.USER_ACT_WAIT,
    "我在听。": steps_pb.USER_ACT_WAIT,
    "That is all, thank you.": steps_pb.USER_ACT_LEAVE,
    "没别的事了，谢谢。": steps_pb.USER_ACT_LEAVE,
}
# A worker of an earlier release would fail every job that it took, and so void the trials.
_REFUSE_OTHER_WORKERS = """
CREATE FUNCTION require_worker_format() RETURNS trigger LANGUAGE plpgsql AS $$ BEGIN
    IF current_setting('application_name') <>
        (SELECT 'vitascope queue ' || version_num FROM vitascope_version)
    THEN RAISE 'the store has a newer format than this worker knows: upgrade Vitascope'; END IF;
    RETURN NEW;
END $$;
CREATE TRIGGER require_worker_format BEFORE UPDATE OF status ON procrastinate_jobs FOR EACH ROW
    WHEN (OLD.status = 'todo' AND NEW.status = 'doing') EXECUTE FUNCTION require_worker_format()
"""


def upgrade() -> None:
    op.drop_table("reports")
    op.rename_table("tasks", "old_tasks")
    op.rename_table("trials", "old_trials")
    op.add_column("runs", sa.Column("kind", sa.Integer, nullable=False, server_default="0"))
    _create_tables()
    metadata = sa.MetaData()
    metadata.reflect(op.get_bind(), only=lambda name, _: not name.startswith("procrastinate"))
    migration = _Migration(metadata)
    for page in migration.pages("runs", _SUMMARIES_AT_ONCE):
        for row in page:
            migration.upgrade_run(row.id, pb.Run.FromString(row.run))
    for page in migration.pages("commissions", _SUMMARIES_AT_ONCE):
        migration.insert("job_records", list(map(_job_record_row, page)))
    for name in ("old_tasks", "old_trials", "commissions"):
        op.drop_table(name)
    if op.get_bind().dialect.name == "postgresql":
        op.execute(_REFUSE_OTHER_WORKERS)


def _create_tables() -> None:
    def key(*names: str) -> list[sa.Column[int]]:
        run = sa.Column("run_id", sa.Integer, sa.ForeignKey("runs.id"), primary_key=True)
        return [run, *(sa.Column(name, sa.Integer, primary_key=True) for name in names)]

    op.create_table(
        "tasks",
        *key("position"),
        sa.Column("suite", sa.String, nullable=False),
        sa.Column("language", sa.Integer, nullable=False),
        sa.Column("id", sa.String, nullable=False),
        sa.Column("task_digest", sa.String, sa.ForeignKey("blobs.digest"), nullable=False),
        sa.Column("setting_digest", sa.String, sa.ForeignKey("blobs.digest"), nullable=False),
    )
    op.create_table(
        "trials",
        *key("position", "number"),
        *(sa.Column(name, sa.BigInteger, nullable=False) for name in (*_ENUMS, *_COUNTS)),
        sa.Column("imported", sa.Boolean, nullable=False),
        sa.Column("has_undecided", sa.Boolean, nullable=False),
        sa.Column("state_matches", sa.Boolean),
        sa.Column("score", sa.Double),
        sa.Column("start_microseconds", sa.BigInteger),
        sa.Column("end_microseconds", sa.BigInteger),
        sa.Column("cause", sa.String),
        sa.Column("signal_standings", sa.LargeBinary, nullable=False),
        *(sa.Column(f"{role}_{amount}", sa.Double) for role in _ROLES for amount in _AMOUNTS),
        sa.Column("detail", sa.String, nullable=False),
        sa.Column("trial", sa.LargeBinary, nullable=False),
    )
    op.create_table(
        "job_records",
        *key(),
        sa.Column("is_open", sa.Boolean, nullable=False),
        sa.Column("spec_json", sa.String, nullable=False),
        sa.Column("ledger_json", sa.String, nullable=False),
        sa.Column("progress", sa.LargeBinary, nullable=False),
    )


class _Migration:
    def __init__(self, metadata: sa.MetaData) -> None:
        self._tables = metadata.tables
        self._execute = op.get_bind().execute
        # By task digest, since a suite that is run every night is stored once.
        self._scripts: dict[str, UserSpec | None] = {}

    def pages(self, name: str, size: int, **equal: object) -> Iterator[Sequence[sa.Row[Any]]]:
        """Yield the matching rows of a table in the order of its primary key."""
        table = self._tables[name]
        key = [column for column in table.primary_key if column.name not in equal]
        query = first = sa.select(table).filter_by(**equal).order_by(*key).limit(size)
        while rows := self._execute(query).all():
            yield rows
            query = first.where(sa.tuple_(*key) > tuple(rows[-1]._mapping[c] for c in key))

    def insert(self, name: str, rows: list[dict[str, Any]]) -> None:
        self._execute(sa.insert(self._tables[name]), rows)

    def _update(self, name: str, key: dict[str, Any], **values: object) -> None:
        self._execute(sa.update(self._tables[name]).filter_by(**key).values(**values))

    def upgrade_run(self, run_id: int, run: pb.Run) -> None:
        run.kind = _kind(run)
        self._update("runs", {"id": run_id}, kind=run.kind, run=run.SerializeToString())
        is_plugged_in = "://" in run.settings.agent.kind
        for page in self.pages("old_trials", _SUMMARIES_AT_ONCE, run_id=run_id):
            self.insert("trials", [_trial_row(row, is_plugged_in) for row in page])
        for page in self.pages("old_tasks", _BODIES_AT_ONCE, run_id=run_id):
            self.insert("tasks", list(map(_task_row, page)))
            self._upgrade_tasks({row.task_digest for row in page})
            for row in page:
                if (script := self._scripts[row.task_digest]) or is_plugged_in:
                    self._upgrade_conversations(row, script, is_plugged_in)

    def _upgrade_tasks(self, digests: set[str]) -> None:
        """Change tasks in place. Each keeps the digest that it was first stored under."""
        if len(self._scripts) > _USERS_REMEMBERED:
            self._scripts.clear()
        blobs = self._tables["blobs"]
        unseen = sa.select(blobs).where(blobs.c.digest.in_(digests - self._scripts.keys()))
        for digest, packed in self._execute(unseen).all():
            task = pb.Task.FromString(before := zlib.decompress(packed))
            script = UserSpec(opening=task.user.opening, changes_of_mind=task.user.changes_of_mind)
            self._scripts[digest] = script if script.opening else None
            _add_intents(task.history, script)
            # A task that a program submitted may have a source of any shape.
            with suppress(AttributeError, LookupError, TypeError, ValueError):
                _add_order_details(task)
            if task.ByteSize() != len(before):
                self._update("blobs", {"digest": digest}, packed=_packed(task))

    def _upgrade_conversations(
        self, task: sa.Row[Any], script: UserSpec | None, is_plugged_in: bool
    ) -> None:
        of_task = {"run_id": task.run_id, "position": task.position}
        for page in self.pages("conversations", _BODIES_AT_ONCE, **of_task):
            for row in page:
                trajectory = steps_pb.Trajectory.FromString(before := zlib.decompress(row.packed))
                if script:
                    _add_intents(trajectory.steps, script)
                for step in trajectory.steps:
                    if is_plugged_in and step.kind != steps_pb.STEP_KIND_USER:
                        _mark_if_unpriced(step.usage)
                if trajectory.ByteSize() != len(before):
                    key = of_task | {"number": row.number, "attempt": row.attempt}
                    self._update("conversations", key, packed=_packed(trajectory))


def _kind(run: pb.Run) -> pb.RunKind.ValueType:
    if not run.settings.agent.kind:
        return pb.RUN_KIND_IMPORTED
    is_replay = run.settings.replay_of or run.HasField("replay")
    return pb.RUN_KIND_REPLAYED if is_replay else pb.RUN_KIND_SIMULATED


def _stage(trial: pb.Trial) -> pb.TrialStage.ValueType:
    if not trial.attempts or trial.termination == steps_pb.TERMINATION_INTERRUPTED:
        return pb.TRIAL_STAGE_MISSING if trial.imported else pb.TRIAL_STAGE_PLANNED
    has_result = trial.verdict in (steps_pb.VERDICT_PASSED, steps_pb.VERDICT_FAILED)
    is_final = has_result or trial.blame == steps_pb.BLAME_USER_SIM
    return pb.TRIAL_STAGE_GRADED if is_final else pb.TRIAL_STAGE_SIMULATED


def _task_row(old: sa.Row[Any]) -> dict[str, Any]:
    row = old._asdict()
    key = pb.TaskKey.FromString(row.pop("task_key"))
    return row | {"suite": _escaped(key.suite), "language": key.language, "id": _escaped(key.id)}


def _trial_row(old: sa.Row[Any], is_plugged_in: bool) -> dict[str, Any]:
    trial = pb.Trial.FromString(old.trial)
    trial.stage = _stage(trial)
    if is_plugged_in:
        _mark_if_unpriced(trial.usage.agent)
    row = old._asdict() | {name: getattr(trial, name) for name in (*_ENUMS, *_COUNTS, "imported")}
    for role in _ROLES:
        given = {field.name: value for field, value in getattr(trial.usage, role).ListFields()}
        row |= {f"{role}_{name}": given.get(name) and float(given[name]) for name in _AMOUNTS}
    for edge, time in (("start", trial.start_time), ("end", trial.end_time)):
        is_timed = trial.HasField("start_time")
        row[f"{edge}_microseconds"] = (
            time.seconds * 10**6 + time.nanos // 1000 if is_timed else None
        )
    return row | {
        "has_undecided": bool(trial.undecided),
        "state_matches": trial.state_check.matches if trial.HasField("state_check") else None,
        "score": trial.score if trial.HasField("score") else None,
        "cause": _escaped(trial.cause.kind) if trial.HasField("cause") else None,
        "signal_standings": bytes(trial.signal_standings),
        "detail": _escaped(trial.detail),
        "trial": trial.SerializeToString(),
    }


def _job_record_row(old: sa.Row[Any]) -> dict[str, Any]:
    row = old._asdict()
    spec = json.loads(row.pop("terms_json"))
    row["ledger_json"] = json.dumps(spec.pop("ledger", None))
    if spec.get("job") == "play":
        spec["job"] = "simulate"
    return row | {"spec_json": json.dumps(spec)}


def _mark_if_unpriced(usage: steps_pb.Usage) -> None:
    """Mark a plugged-in agent's cost as unknown where it reported tokens and no cost."""
    is_used = any(
        (usage.requests, usage.input_tokens, usage.output_tokens, usage.cached_input_tokens)
    )
    if is_used and not usage.HasField("cost_usd") and not usage.unpriced_replies:
        usage.unpriced_replies = 1


def _add_intents(steps: Sequence[steps_pb.Step], script: UserSpec) -> None:
    """Give a scripted user's steps their intents. Its fixed lines are known to the letter."""
    said = [step for step in steps if step.kind == steps_pb.STEP_KIND_USER]
    if not (said and script.opening) or said[0].HasField("intent"):
        return
    if said[0].text != script.opening:
        return
    said[0].intent.acts.append(steps_pb.USER_ACT_REQUEST)
    for step in (step for step in said[1:] if not step.usage.requests):
        text = step.text.removeprefix("We have been over this. ").removeprefix("刚才已经说过了。 ")
        if any(change.say in text for change in script.changes_of_mind):
            step.intent.acts.append(steps_pb.USER_ACT_CHANGE_MIND)
        elif act := _FIXED_LINES.get(text):
            step.intent.acts.append(act)
            step.intent.consents = act == steps_pb.USER_ACT_AGREE


def _add_order_details(task: pb.Task) -> None:
    """Copy each required order's status, address and times from the task's VitaBench source.

    Without them, grading again would pass a wrong order.
    """
    records = task.criteria.required_state.records
    if not records or any(record.status for record in records):
        return
    (state, *_) = json.loads(task.source_json)["evaluation_criteria"]["expected_states"]
    for record, order in list(zip(records, _flattened(state["required_orders"]), strict=True)):
        for name in ("status", "create_time", "note"):
            setattr(record, name, _text(order, name))
        record.times[:] = [time for name in _TIMES if (time := _text(order, name))]
        for line, product in zip(record.lines, order["products"], strict=False):
            line.date = _text(product, "date")
        if isinstance(place := order.get("location"), dict):
            record.place.address = _text(place, "address")
            record.place.longitude = float(place.get("longitude") or 0)
            record.place.latitude = float(place.get("latitude") or 0)
        elif address := _text(order, "location"):
            record.place.address = address


def _flattened(orders: list[dict[str, Any]]) -> Iterator[dict[str, Any]]:
    """Yield each order, and then any that a misplaced bracket left among its products."""
    for order in orders:
        products = order.get("products") or []
        yield order | {"products": [line for line in products if "products" not in line]}
        yield from _flattened([line for line in products if "products" in line])


def _text(source: dict[str, Any], name: str) -> str:
    value = source.get(name)
    return "" if value is None else str(value).encode(errors="replace").decode().strip()


def _escaped(text: str) -> str:
    return text.replace("\1", "\1\2").replace("\0", "\1\3")


def _packed(message: pb.Task | steps_pb.Trajectory) -> bytes:
    return zlib.compress(message.SerializeToString(), level=1)
