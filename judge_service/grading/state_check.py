"""Checking that the last state holds the orders that a VitaBench task requires.

Both sides are reduced to the same effects: what was newly bought or booked, and which of the
task's own records were cancelled or changed. Ids, totals and the split into orders are left out.
Where the effects agree, the records behind them must also have the required details.
"""

from collections.abc import Iterator

from judge_service.grading.order_details import Mismatch, OrderDetails
from judge_service.grading.pairing import misfits
from judge_service.grading.state_effects import CHANGEABLE, FirstState, records_in
from vitascope._trajectory.evidence import Evidence
from vitascope.v1.judge_pb2 import Criteria, RequiredRecord
from vitascope.v1.trajectory_pb2 import StateCheck, WrongField

_Records = list[RequiredRecord]
_Faults = Iterator[tuple[RequiredRecord, Mismatch]]


def check_state(criteria: Criteria, evidence: Evidence) -> StateCheck:
    first, details = FirstState(evidence.first_state), OrderDetails(criteria, evidence)
    required = [r for record in criteria.required_state.records for r in first.as_meant(record)]
    last = [record for _, record in records_in(evidence.last_state)]
    wanted, found = first.effects(required), first.effects(last)
    faults = [*_of_new(first, details, required, last), *_of_seeded(first, details, required, last)]
    wrong = {}
    for record, fault in faults:
        line = first.describe_fault(record, fault)
        wrong[line] = WrongField(record_id=record.id, field=fault.field, line=line)
    extra = [first.describe(effect, count) for effect, count in (found - wanted).items()]
    return StateCheck(
        matches=wanted == found and not wrong,
        missing=[first.describe(effect, count) for effect, count in (wanted - found).items()],
        unexpected=[*extra, *wrong],
        wrong_fields=wrong.values(),
    )


def _of_new(
    first: FirstState, details: OrderDetails, required: _Records, last: _Records
) -> _Faults:
    bought = first.purchases(last)
    for effect, wanted in first.purchases(required).items():
        found = bought.get(effect, [])
        faults = {
            (w, f): [
                *details.of_new(one.record, other.record),
                *first.date_faults(one.record, one.line, other.line),
            ]
            for w, one in enumerate(wanted)
            for f, other in enumerate(found)
        }
        quantities = [[each.line.quantity for each in side] for side in (wanted, found)]
        sizes = {pair: len(listed) for pair, listed in faults.items()}
        for w, f in misfits(quantities[0], quantities[1], sizes):
            yield from ((found[f].record, fault) for fault in faults[w, f])


def _of_seeded(
    first: FirstState, details: OrderDetails, required: _Records, last: _Records
) -> _Faults:
    named = {(r.kind, seeded.id): r for r in required if (seeded := first.seeded(r))}
    for record in last:
        if record.cancelled or not (seeded := first.seeded(record)):
            continue
        wanted = named.get((record.kind, seeded.id))
        if wanted and wanted.cancelled:
            continue
        yield from ((record, fault) for fault in details.of_seeded(wanted, seeded, record))
        lines = (wanted or seeded).lines
        if record.kind in CHANGEABLE and len(lines) == len(record.lines) == 1:
            yield from ((record, f) for f in first.date_faults(record, lines[0], record.lines[0]))
