"""Rules on writes that the user did not ask for."""

import re
from collections.abc import Iterator
from decimal import Decimal

from judge_service.grading.checks.dialogue import lack_of_consent
from judge_service.grading.language.consent import consent_to
from judge_service.grading.language.questions import wanted
from judge_service.signals.rules.calls import signature
from judge_service.signals.rules.record import Record
from judge_service.signals.rules.registry import Fault, rule
from vitascope._language.values import values_in
from vitascope._trajectory.evidence import Call, fields_of
from vitascope.v1 import diagnosis_pb2 as dx
from vitascope.v1 import trajectory_pb2 as pb

_QUANTITY = re.compile(r"quantity|cnts?$|qty", re.IGNORECASE)
_RECENT_TURNS = 10
_MOST_ALIKE = 9
_MOST_COMMITS = 20
_NEW_WISHES = {pb.USER_ACT_REQUEST, pb.USER_ACT_CHANGE_MIND, pb.USER_ACT_TELL}


@rule(dx.LOCATION_TOOL, dx.CONCERN_RELIABILITY, "Duplicate write", "重复写入")
def duplicate_write(record: Record) -> Iterator[Fault | None]:
    """The same write took effect twice, and nobody asked for that."""
    standing: dict[str, Call] = {}
    for call in record.played_calls:
        if not (call.is_write and call.took_effect):
            continue
        first = standing.get(signature(call))
        if call.action in ("cancel", "change"):
            standing.clear()  # It may have undone any of them.
        if not call.surely_took_effect:
            continue
        if first and _adds(call) and not _may_be_wanted(record, first, call):
            reason = f"{call.name} had taken effect with these arguments at step {first.step.index}"
            yield Fault(call.step, call.name, reason)
        else:
            yield None
        standing[signature(call)] = call


def _adds(call: Call) -> bool:
    """Setting a value twice does no harm."""
    if call.is_declared:
        return any(not change.scripted for change in call.step.changes)
    is_guarded = any("idempoten" in name.lower() for name in call.arguments)
    return call.action in ("create", "pay") and not is_guarded


def _may_be_wanted(record: Record, first: Call, second: Call) -> bool:
    if (answer := record.language.answer(wanted(second))) and not answer.met:
        return False
    if first.failed:  # Trying again after a lost answer is not asking for two.
        return any(c.of_success for c in record.language.claims if c.step < second.step.index)
    between = [s for s in record.heard if first.step.index < s.index < second.step.index]
    if any(not step.intent.acts or _NEW_WISHES.intersection(step.intent.acts) for step in between):
        return True
    if any(_QUANTITY.search(name) for name, _ in fields_of(second.arguments)):
        return False  # One call could have asked for several.
    return _tells_a_number(record, second)


def _tells_a_number(record: Record, call: Call) -> bool:
    """As in "two rooms". A number that the call has, such as its party size, is not meant."""
    turns = range(max(call.step.turn - _RECENT_TURNS, 0), call.step.turn + 1)
    talk = "\n".join(words(n) for n in turns for words in (record.user_words, record.agent_words))
    given = {str(value) for _, value in fields_of(call.arguments)}
    numbers = (
        m for value in values_in(talk, None) for m in value.meanings if isinstance(m, Decimal)
    )
    return any(1 < number <= _MOST_ALIKE and str(number) not in given for number in numbers)


@rule(dx.LOCATION_TOOL, dx.CONCERN_PLANNING, "Unconfirmed write", "未经确认就执行")
def unconfirmed_write(record: Record) -> Iterator[Fault | None]:
    """A write that commits the user was neither agreed to nor asked for."""
    commits = (c for c in record.writes if c.is_irreversible or c.name in record.must_confirm)
    for call in [call for call in commits if not call.step.given][:_MOST_COMMITS]:
        if call.name in record.must_confirm or _has_held_back(record, call):
            breach = lack_of_consent(record, record.language, call)
            if not breach or breach.is_sure:
                yield breach and Fault(call.step, call.name, breach.reason)
                continue
        answer = record.language.answer(wanted(call))
        if (answer and answer.met) or _is_plainly_agreed(record, call):
            yield None
        elif answer:
            yield Fault(call.step, call.name, answer.reason)


def _has_held_back(record: Record, call: Call) -> bool:
    """The task says that the user's request, or a later line of hers, gives no go-ahead."""
    return any(
        step.intent.HasField("consents")
        and not step.intent.consents
        and {pb.USER_ACT_REQUEST, pb.USER_ACT_CHANGE_MIND, pb.USER_ACT_REFUSE} & {*step.intent.acts}
        for step in record.heard
        if step.index < call.step.index
    )


def _is_plainly_agreed(record: Record, call: Call) -> bool:
    has_agreed = any(step.intent.consents for step in record.heard)
    return has_agreed and consent_to(record, call).status == "given"
