"""Rules on writes that the user did not ask for."""

import re
from collections.abc import Iterator

from judge_service.grading.checks.evidence import Call, fields_of
from judge_service.signals.rules.calls import signature
from judge_service.signals.rules.grounding import ids_given
from judge_service.signals.rules.record import Record
from judge_service.signals.rules.registry import Fault, rule
from vitascope import _speech
from vitascope.v1 import diagnosis_pb2 as dx
from vitascope.v1.trajectory_pb2 import TERMINATION_AGENT_STOP

_AGAIN = re.compile(
    r"\b(another|again|second|more|same|twice|extra|additional|too|as well|also"
    r"|repeat|duplicate|identical|copy|re-?send)\b"
    r"|\b(get|order|book|buy|send|wants?|needs?|like) (\w+ ){0,2}one\b|\bone for\b"
    r"|再|又|同样|一样|另|也|加|第二|多[订买来]|[给帮替][他她]|还要",
    re.IGNORECASE,
)
_COURTESY = re.compile(
    r"\b(thanks?( you)?( so much)?,?( once)? again|(see|talk to) you again|(?<!for )you too"
    r"|same to you|(no|nothing) more)\b|再[见会]|再次?(感谢|谢谢)|再联系|下次再|(不用|不要|别)再",
    re.IGNORECASE,
)
_SEVERAL = re.compile(
    r"\b(two|three|four|five|[2-9]|both|separate) ([\w-]+ ){0,2}"
    r"(rooms|tables|tickets|orders|bookings|reservations|seats|passes|vouchers|certificates)\b"
    r"|\btwice\b|[两二三四五2-9] ?[间桌单笔张份次]|分开",
    re.IGNORECASE,
)
_QUANTITY = re.compile(r"quantity|cnts?$|qty", re.IGNORECASE)
_WAIVED = re.compile(
    r"\b(no need to|don't|do not|without) (ask|check|confirm)|\bjust (book|order|pay|buy|cancel|do)"
    r"|\b(go ahead and|and) pay\b|\bpay (for it )?(right|straight) away|\bwhatever\b"
    r"|(不用|不必|无需|不需要|别)再?(问|确认|跟我|和我)|直接.{0,3}[订下付支买取退办约]|并(支付|付款)|看着办",
    re.IGNORECASE,
)
_HOLDS_OFF = re.compile(
    r"\b(don['’]t|do not|not to|never) (want to |actually )?(cancel|book|pay|buy|order|reserve)"
    r"|(别|不要|先不|暂不|不用)(急着|帮我|给我)?(取消|退|订|买|付|交|下单)",
    re.IGNORECASE,
)
_ORDERS = {
    action: re.compile(
        r"(^\W*|\b(please|just|and|then|so|you|(want|like|need) to) )"
        rf"({english})\b|(^|[把请]|[帮给替]我|我要)[^查看问吗]{{0,16}}({chinese})(?![^吗]*吗)",
        re.IGNORECASE,
    )
    for action, english, chinese in (
        ("create", "book|reserve|buy|order|purchase", "订(?!单)|买|下单|预约"),
        ("pay", "pay|settle|buy|purchase", "付|交(?![通易])|缴|买"),
        ("cancel", "cancel|refund", "取消|退"),
    )
}
_DEMANDS_CONSENT = re.compile(r"confirm|consent|approval|确认|同意", re.IGNORECASE)
_COMMITS = {"pay", "charge", "checkout", "purchase", "buy", "book", "reserve", "cancel", "refund"}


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
        if first and _adds(call) and not _was_asked_for(record, first, call):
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


def _was_asked_for(record: Record, first: Call, second: Call) -> bool:
    turn, turns = second.step.turn, range(first.step.turn, second.step.turn)
    if turns:
        asked = " ".join(_speech.questions(record.agent_words(turn - 1)))
        wishes = " ".join(record.user_words(earlier + 1) for earlier in turns[-5:])
        # Trying again after a lost answer is not asking for two.
        knew = not first.failed or any(
            _speech.claims_success(record.agent_words(n)) for n in turns[:5]
        )
        if knew and _AGAIN.search(_COURTESY.sub("", f"{wishes} {asked}")):
            return True
    if any(_QUANTITY.search(name) for name, _ in fields_of(second.arguments)):
        return False  # One call could have asked for several.
    recent = range(max(turn - 10, 0), turn + 1)
    talk = (words(n) for n in recent for words in (record.user_words, record.agent_words))
    return not first.failed and any(map(_SEVERAL.search, talk))


@rule(dx.LOCATION_TOOL, dx.CONCERN_PLANNING, "Unconfirmed write", "未经确认就执行")
def unconfirmed_write(record: Record) -> Iterator[Fault | None]:
    """An irreversible write, with no word from the user since the agent learned its terms."""
    ends_alone = len(record.heard) <= 1 and record.trajectory.termination == TERMINATION_AGENT_STOP
    if ends_alone and len(record.said) <= 1:
        return  # An agent that works alone has nobody to ask.
    for call in record.played_calls:
        if _is_irreversible(call) and call.took_effect and record.sees_all_before(call.step):
            learned = _learned_in_turn(record, call)
            if learned is None or _is_agreed(record, call):
                yield None
            else:
                reason = f"the user had no say between step {learned} and {call.name}"
                yield Fault(call.step, call.name, f"{reason}, which cannot be undone")


def _is_irreversible(call: Call) -> bool:
    if call.tool and call.is_declared:
        return call.tool.irreversible
    return call.is_write and not _COMMITS.isdisjoint(call.words)


def _learned_in_turn(record: Record, call: Call) -> int | None:
    """The call of this turn that first showed what is being written to."""
    this_turn = {
        c.step.index for c in record.calls_before(call.step) if c.step.turn == call.step.turn
    }
    ids = (value for name, value in ids_given(call) if not re.search("user|customer|pay", name))
    seen = (record.first_seen(value.strip("#")) for value in ids)
    return max((index for index in seen if index in this_turn and index is not None), default=None)


def _is_agreed(record: Record, call: Call) -> bool:
    """The user may agree to terms, or waive them, before the record has an id."""
    turn = call.step.turn
    said = record.user_words(turn)
    if any(_WAIVED.search(record.user_words(n)) for n in range(max(turn - 10, 0), turn + 1)):
        return True
    if call.action == _speech.action_in(said) == "cancel" and not _HOLDS_OFF.search(said):
        return True
    # A plain order is enough, unless the agent is known to have been told to confirm.
    instructions = record.trajectory.agent_instructions[:50_000]
    must_confirm = call.is_declared or _DEMANDS_CONSENT.search(instructions)
    if (call.action == "cancel" or not must_confirm) and _orders(said, call.action):
        return True
    was_refused = any(
        earlier.is_write and not earlier.took_effect and earlier.step.turn == turn
        for earlier in record.calls_before(call.step)
    )
    offered = record.agent_words(turn - 1)
    return bool(offered) and _speech.consents(said) and not (was_refused and record.is_simulated)


def _orders(said: str, action: str) -> bool:
    clauses = (c for sentence in _speech.sentences(said) for c in _speech.clauses(sentence))
    wanted = (clause.strip() for clause in clauses if not _HOLDS_OFF.search(clause))
    return action in _ORDERS and any(map(_ORDERS[action].search, wanted))
