"""Checks on the state that a conversation left."""

from collections.abc import Iterator
from typing import Any

from judge_service.grading.checks.conditions import meets, unmet, value_at
from vitascope._core.quantities import amount_of
from vitascope._core.state import leaves, records_of
from vitascope._core.text import to_json
from vitascope._tasks.checks import Records
from vitascope._trajectory.evidence import Breach, Evidence


def state(evidence: Evidence, wanted: Records) -> Iterator[Breach]:
    records = _as_records(evidence.last_state.get(wanted.collection, {}))
    edits = {edit.id: edit for edit in evidence.edits() if edit.collection == wanted.collection}
    if wanted.new:
        records = {k: r for k, r in records.items() if k in edits and edits[k].before is None}
    chosen = {key: r for key, r in records.items() if not unmet(wanted.where, r, evidence.zone)}

    def steps_behind(*keys: str) -> list[int]:
        return [step for key in keys if key in edits for step in edits[key].steps]

    if not wanted.count.holds(len(chosen)):
        what = f"{'new ' if wanted.new else ''}{wanted.collection}"
        where = f" with {to_json(wanted.where)}" if wanted.where else ""
        reason = f"found {len(chosen)} {what}{where}, expected {wanted.count}"
        yield Breach(reason, steps_behind(*chosen or records))
    for key, record in chosen.items():
        for field, value in unmet(wanted.each, record, evidence.zone).items():
            name = ".".join(filter(None, (wanted.collection, key)))
            reason = f"{name} has {field} {to_json(value)}, expected {to_json(wanted.each[field])}"
            yield Breach(reason, steps_behind(key))
    for field, condition in wanted.sum.items():
        values = leaves(value_at(list(chosen.values()), field.split(".")))
        amounts = list(map(amount_of, values))
        total = str(sum(filter(None, amounts)))
        if None in amounts or not meets(total, condition, evidence.zone):
            found = "is not a number" if None in amounts else f"adds up to {total}"
            yield Breach(f"{field} {found}, expected {to_json(condition)}", steps_behind(*chosen))


def nothing_changed_except(evidence: Evidence, allowed: list[str]) -> Iterator[Breach]:
    for edit in evidence.edits():
        verb = "created" if edit.before is None else "removed" if edit.after is None else "changed"
        as_new = f"new {edit.collection}" if edit.before is None else ""
        if {edit.collection, edit.name, as_new}.isdisjoint(allowed):
            yield Breach(f"{edit.name} was {verb}", edit.steps)


def _as_records(part: Any) -> dict[str, Any]:
    """Return a part of the state as records. A plain value becomes the field `value`."""
    records = records_of(part)
    if "" in records and isinstance(part, list):
        records = {str(position): item for position, item in enumerate(part)}
    return {key: r if isinstance(r, dict) else {"value": r} for key, r in records.items()}
