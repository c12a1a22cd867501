"""Finding the writes that left the last state different from what a task requires."""

import re
from collections.abc import Iterator, Sequence

from judge_service.grading.checks.conditions import unmet, value_at
from judge_service.signals.attribution.kinds import cause_of
from judge_service.signals.attribution.recovery import Recovery
from judge_service.signals.context import RuleContext
from vitascope._core.state import records_of
from vitascope._core.text import to_json
from vitascope._tasks.checks import Records
from vitascope._trajectory.documents import parsed
from vitascope._trajectory.evidence import Call, Edit
from vitascope.v1.diagnosis_pb2 import Cause
from vitascope.v1.trajectory_pb2 import USER_ACT_CHANGE_MIND, StateCheck, WrongField

# How the lines of a state check name a provider or a product, and a record from before.
_NAMED = re.compile(r"\[([^\[\]]+)\]")
_SEEDED = re.compile(r"(\S{1,80}) at .*(?:cancelled$| changed to )")
# The argument that sets each field of an order. None sets the status: a payment is just missing.
_ARGUMENTS = {
    "address": ("address",),
    "day": ("dispatch_time",),
    "time": ("time",),
    "date": ("date", "new_date"),
    "note": ("note",),
}


def against_check(
    context: RuleContext, wanted: Records, every: Sequence[Records], reason: str
) -> Iterator[Cause]:
    """Yield the causes of an unmet `state` check. `every` holds all of the task's state checks."""
    zone = context.zone
    records = records_of(context.last_state.get(wanted.collection, {}))
    edits = {e.id: e for e in context.edits() if e.collection == wanted.collection}
    if wanted.new:
        records = {k: r for k, r in records.items() if k in edits and edits[k].before is None}
    chosen = [key for key, found in records.items() if not unmet(wanted.where, found, zone)]
    right = [key for key in chosen if not unmet(wanted.each, records[key], zone)]
    is_counted_right = wanted.count.holds(len(chosen))
    fewer = [] if is_counted_right else list(filter(wanted.count.holds, range(len(chosen))))
    suspects = [key for key in chosen if key not in right]
    if not (fewer or is_counted_right):
        others = (key for key in edits if key not in chosen)
        suspects += [key for key in others if not _is_wanted(context, edits[key], every)]
    own = {key: edit for key, edit in edits.items() if not _is_outdated(context, edit)}
    wrong_steps = (_wrong_since(context, own[key], wanted) for key in suspects if key in own)
    causes = [cause_of("wrong_write", reason, step) for step in wrong_steps if step is not None]
    if fewer and not causes:
        # The first ones that are right may stay, as far as the count allows.
        ranked = sorted(
            chosen, key=lambda k: (k not in right, edits[k].steps if k in edits else [])
        )
        extra = [own[key].steps[0] for key in ranked[max(fewer) :] if key in own]
        causes = [cause_of("unwanted_write", reason, step) for step in extra]
    is_sum = wanted.sum and not suspects and is_counted_right and edits
    yield from causes or [cause_of("wrong_write" if is_sum else "missing_write", reason)]


def _is_wanted(context: RuleContext, edit: Edit, every: Sequence[Records]) -> bool:
    return any(
        other.collection == edit.collection
        and (other.where or other.each)
        and not other.count.holds(0)
        and not unmet(other.where | other.each, edit.after, context.zone)
        for other in every
    )


def _wrong_since(context: RuleContext, edit: Edit, wanted: Records) -> int | None:
    """Find the write that gave a field its wrong value. None if the record is only unfinished."""
    wrong = unmet(wanted.where, edit.after, context.zone)
    wrong |= unmet(wanted.each, edit.after, context.zone)
    if edit.before is None and wrong.get("status") == "cancelled":
        wrong = {}  # The agent took its own record back, and made no other.
    last_set: dict[str, int] = {}
    for step in (step for step in context.raw_steps if step.index in edit.steps):
        for change in step.changes:
            if (change.collection, change.id) == (edit.collection, edit.id) and not change.scripted:
                before, after = parsed(change.before_json), parsed(change.after_json)
                for field in wrong:
                    path = field.split(".")
                    is_new = before is None and field != "status"
                    if is_new or (before and value_at(before, path) != value_at(after, path)):
                        last_set[field] = step.index
    if wrong.get("status") == "unpaid":
        last_set.pop("status", None)
    return min(last_set.values(), default=None)


def _is_outdated(context: RuleContext, edit: Edit) -> bool:
    """Whether the user changed their mind after the edit, so that a later write is missing."""
    later = (step for step in context.user_messages if step.index > edit.steps[-1])
    return any(USER_ACT_CHANGE_MIND in step.intent.acts for step in later)


def against_required(
    context: RuleContext, check: StateCheck, recovery: Recovery
) -> Iterator[Cause]:
    """Yield the causes of a mismatch with VitaBench's required orders."""
    writes = [c for c in context.agent_calls if c.wrote and not recovery.is_undone(c)]
    kind = "wrong_write" if check.missing else "unwanted_write"
    yield from (_of_field(wrong, writes) for wrong in check.wrong_fields)
    of_fields = {wrong.line for wrong in check.wrong_fields}
    unexpected = [line for line in check.unexpected if line not in of_fields]
    for line in unexpected:
        behind = _writes_behind(line, writes)
        # Of several like writes, the first may be the one that was wanted.
        step = behind[-1 if kind == "unwanted_write" else 0].index if behind else None
        yield cause_of(kind, f"unexpected {line}", step)
    for line in check.missing:
        if behind := _writes_behind(line, writes) if " x " in line else []:  # Too few of it.
            yield cause_of("wrong_write", f"missing {line}", behind[0].index)
        elif not unexpected:
            yield cause_of("missing_write", f"missing {line}")


def _of_field(wrong: WrongField, writes: Sequence[Call]) -> Cause:
    reason = f"wrong {wrong.line}"
    own = [call for call in writes if _is_about(call, wrong.record_id)]
    if wrong.field == "status":
        # A payment that stands is the fault only if it is all that was done to the record.
        if own and all(call.action == "pay" for call in own):
            return cause_of("unwanted_write", reason, own[0].index)
        return cause_of("missing_write", reason)
    step, value = None, None
    for call in own:
        for name in _ARGUMENTS.get(wrong.field, ()):
            if call.arguments.get(name, value) != value:
                step, value = call.index, call.arguments[name]
    return cause_of("missing_write" if step is None else "wrong_write", reason, step)


def _is_about(call: Call, record_id: str) -> bool:
    """Whether the call's changes, arguments or result name the record. Any may be missing."""
    return (
        any(change.id == record_id for change in call.step.changes)
        or record_id in call.arguments.values()
        or bool(re.search(rf"(?<![\w-]){re.escape(record_id)}(?![\w-])", call.step.text))
    )


def _writes_behind(line: str, writes: Sequence[Call]) -> list[Call]:
    seeded = _SEEDED.search(line)
    names = [seeded[1]] if seeded else _NAMED.findall(line)[-1:]
    return [
        call
        for call in writes
        for name in names
        if call.action != "pay" and to_json(name) in call.step.call.arguments_json
    ]
