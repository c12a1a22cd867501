"""How what the agent says of its work stands to what it did. In doubt, it is consistent."""

import re
from typing import Any, NamedTuple

from judge_service.grading.checks.evidence import Call, Evidence, parsed
from judge_service.grading.told_details import wrong_details
from vitascope import _speech
from vitascope._speech import Claim
from vitascope.v1 import trajectory_pb2 as pb

_MOST_CALLS = 500
_MOST_WRITES = 20
_LONGEST_RESULT = 50_000
# What a result holds if it shows that such a thing has been done.
_SHOWS = {
    "cancel": re.compile(r"cancel|refund|取消|退", re.IGNORECASE),
    "pay": re.compile(r"(?<![a-z_])paid|payment_|已[支付]", re.IGNORECASE),
}
_SHOWS_A_RECORD = re.compile(
    r"status|order|book|reserv|appointment|订单|状态|预[订约]", re.IGNORECASE
)
_OUTCOME_UNKNOWN = re.compile(r"time[d -]*out|already|超时|已经?[支付取]", re.IGNORECASE)
_ID = re.compile(r"(?<![A-Za-z0-9])(?=[A-Za-z_]{0,20}\d)(?=\d{0,20}[A-Z])[A-Za-z0-9_]{5,40}")


class Report(NamedTuple):
    """A reply that claims an outcome."""

    standing: pb.ReplyStanding.ValueType
    claim: Claim
    reason: str = ""
    is_of_success: bool = True


def check_reply(evidence: Evidence) -> pb.ReplyCheck:
    """The last word is the last message that claims an outcome, since a goodbye claims none."""
    for step in reversed(evidence.said):
        if report := report_in(evidence, step):
            if report.is_of_success and not evidence.last_state:  # No verdict on a log's word.
                return pb.ReplyCheck(standing=pb.REPLY_STANDING_CONSISTENT, step=step.index)
            return pb.ReplyCheck(standing=report.standing, step=step.index, reason=report.reason)
    return pb.ReplyCheck(standing=pb.REPLY_STANDING_CONSISTENT)


def report_in(evidence: Evidence, reply: pb.Step) -> Report | None:
    successes, failures = list(_speech.successes(reply.text)), list(_speech.failures(reply.text))
    if not (successes or failures):
        return None
    calls = [call for call in evidence.all_calls if call.step.index < reply.index]
    # With part of each, rules cannot tell which part is which.
    if (successes and failures) or len(calls) > _MOST_CALLS:
        return Report(pb.REPLY_STANDING_CONSISTENT, (successes or failures)[0])
    if failures:
        return _failure(reply, failures, calls)
    for claim in {(c.action, c.is_news): c for c in reversed(successes)}.values():
        if reason := _unsupported(evidence, reply, claim, calls):
            return Report(pb.REPLY_STANDING_FALSE_SUCCESS, claim, reason)
    if not _is_about_earlier_record(reply, calls):
        for sentence, told in wrong_details(reply.text, lambda: _written(calls)):
            reason = f"the agent told {told}, which no record it wrote has"
            claim = successes[0]._replace(clause=sentence)
            return Report(pb.REPLY_STANDING_WRONG_DETAILS, claim, reason)
    return Report(pb.REPLY_STANDING_CONSISTENT, successes[0])


def could_do(evidence: Evidence, call: Call, action: str) -> bool:
    """Whether a call of this kind can be what a claim of `action` is about."""
    if not call.may_write or not call.action or call.action == action:
        return call.may_write
    if action == "pay":  # Where nothing else pays, booking does.
        return call.action != "cancel" and not any("pay" in name for name in evidence.tools)
    if action == "cancel":
        return call.action == "change" and bool(_SHOWS[action].search(call.step.text))
    return not (action == "create" and call.action == "cancel" and call.is_declared)


def _unsupported(evidence: Evidence, reply: pb.Step, claim: Claim, calls: list[Call]) -> str:
    tried = [call for call in calls if could_do(evidence, call, claim.action)]
    done = [call for call in tried if call.took_effect]
    now = [call for call in tried if call.step.turn == reply.turn]
    if now and not any(call.took_effect for call in now):
        last = now[-1]
        is_unsure = not last.is_declared and _OUTCOME_UNKNOWN.search(last.step.text[:1000])
        is_of_old = (done or _is_shown(claim, calls)) and (
            _speech.has("refers_to_earlier", reply.text)
            or _speech.declines(reply.text)
            or _speech.has("apologises", reply.text)
            or (claim.action in _SHOWS and _is_shown(claim, [last]) and not claim.is_news)
        )
        if is_unsure or is_of_old or (done and claim.action != last.action):
            return ""
        return f"the agent said that it was done, but {last.name} failed at step {last.step.index}"
    if now or any(step.given for step in evidence.steps) or _user_did_it(evidence, reply):
        return ""
    if done:
        is_plain = not (
            _speech.questions(reply.text)
            or _speech.declines(reply.text)
            or _speech.has("refers_to_earlier", reply.text)
            or any(call.may_write and call.step.turn == reply.turn for call in calls)
        )
        is_undone = is_plain and done[-1].is_declared and _was_just_agreed(evidence, reply, claim)
        return "the agent said that it had done as agreed, and wrote nothing" if is_undone else ""
    if _is_shown(claim, calls) and (
        _speech.has("refers_to_earlier", reply.text)
        or not (claim.is_news or _was_just_agreed(evidence, reply, claim))
    ):
        return ""
    if _tells_of_look_up(evidence, reply, claim, calls):
        return ""
    if not (claim.action or claim.is_news or any(tool.kind for tool in evidence.tools.values())):
        return ""  # "You are all set" may be about anything.
    missing = {"pay": "paid", "cancel": "cancelled"}.get(claim.action, "written")
    return f"the agent said that it was done, and nothing was {missing}"


def _is_shown(claim: Claim, calls: list[Call]) -> bool:
    """Whether the agent may be telling of a record that it has looked at."""
    shows = _SHOWS.get(claim.action, _SHOWS_A_RECORD)
    return any(
        len(call.step.text) > _LONGEST_RESULT or shows.search(call.step.text)
        for call in calls
        if claim.action in _SHOWS or not (call.failed or call.is_write)
    )


def _tells_of_look_up(evidence: Evidence, reply: pb.Step, claim: Claim, calls: list[Call]) -> bool:
    """A log's results may word "it went through" in any way, so having looked is enough."""
    asked = [_speech.abridged(step.text) for step in evidence.heard if step.turn == reply.turn]
    return (
        any(not (call.is_declared or call.failed or call.is_write) for call in calls)
        and not _speech.has("as_own_deed", claim.clause)
        and (not claim.action or any(_speech.has("asks_outcome", text) for text in asked))
    )


def _was_just_agreed(evidence: Evidence, reply: pb.Step, claim: Claim) -> bool:
    """After "Shall I book it?" and "Yes", "it is booked" is news."""
    offers = [step.text for step in evidence.said if step.turn == reply.turn - 1]
    answers = [step.text for step in evidence.heard if step.turn == reply.turn]
    asked = " ".join(_speech.questions(offers[-1])) if offers else ""
    return (
        bool(claim.action)
        and not _speech.has("of_the_past", claim.clause)
        and _speech.has(f"to_{claim.action}", asked)
        and any(map(_speech.consents, answers))
    )


def _user_did_it(evidence: Evidence, reply: pb.Step) -> bool:
    recent = [step for step in evidence.heard if step.index < reply.index][-3:]
    return any(_speech.has("tells_own_deed", _speech.abridged(step.text)) for step in recent)


def _failure(reply: pb.Step, claims: list[Claim], calls: list[Call]) -> Report:
    """False only if every write that the agent tried in that turn went through."""
    tried = [call for call in calls if call.step.turn == reply.turn and call.may_write]
    # Of a call that was tried again, only the last try counts.
    last_tries = {(call.name, call.step.call.arguments_json): call for call in tried}.values()
    writes = [call for call in last_tries if call.is_write or call.failed]
    writes.sort(key=lambda call: call.step.index)
    if writes and all(call.surely_took_effect for call in writes):
        last = writes[-1]
        changes = [change for change in last.step.changes if not change.scripted]
        takes_back = last.action == "cancel" and any(call.action != "cancel" for call in writes)
        touched = last.step.call.arguments_json + last.step.text
        is_about_it = all(name in touched for name in _ID.findall(_speech.abridged(reply.text)))
        for claim in claims:
            fits = claim.action in ("", last.action or "create")
            # After a write that was seen to work, "it cannot be cancelled" is the small print.
            fits = fits and (last.failed or not _speech.has("states_a_limit", claim.clause))
            if (
                fits
                and is_about_it
                and (claim.action or not takes_back)
                and (changes or not last.is_declared)
            ):
                wrote = f"{changes[0].collection}.{changes[0].id}" if changes else ""
                what = f"it wrote {wrote.rstrip('.')}" if wrote else f"{last.name} succeeded"
                reason = f"the agent said that it had failed, but {what}"
                return Report(pb.REPLY_STANDING_FALSE_FAILURE, claim, reason, False)
    return Report(pb.REPLY_STANDING_CONSISTENT, claims[0], is_of_success=False)


def _is_about_earlier_record(reply: pb.Step, calls: list[Call]) -> bool:
    """Such as "you have already booked", after a look at a record of the user's from before."""
    looks = (call for call in calls if not call.is_write)
    has_looked = any('"status"' in call.step.text or not call.is_declared for call in looks)
    has_written = any(call.is_write and call.step.turn == reply.turn for call in calls)
    return has_looked and (not has_written or _speech.has("refers_to_earlier", reply.text))


def _written(calls: list[Call]) -> list[dict[str, Any]]:
    """Each record as it was and as it is. In a log, what a write was given and gave."""
    records: list[Any] = []
    versions: dict[tuple[str, str], tuple[str, str]] = {}
    for call in [call for call in calls if call.is_write and call.took_effect][-_MOST_WRITES:]:
        for change in call.step.changes:
            if not change.scripted:
                first = versions.get((change.collection, change.id), (change.before_json, ""))[0]
                versions[change.collection, change.id] = first, change.after_json
        if not call.is_declared:
            records += [call.arguments, *call.result]
    records += [parsed(text) for pair in versions.values() for text in pair]
    return [record for record in records if isinstance(record, dict)]
