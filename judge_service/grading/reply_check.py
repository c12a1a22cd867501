"""How the agent's last word on its work stands to the world. In doubt, it is consistent."""

import re
from collections.abc import Iterator
from typing import Any

from judge_service.grading.checks.evidence import Edit, Evidence, took_effect
from vitascope import _speech
from vitascope._state import leaves, records_of
from vitascope.v1 import trajectory_pb2 as pb

_CLOCK = re.compile(r"(?<![\d:])(\d\d?):(\d\d)(?::\d\d)?\s*([ap]\.?m\b)?", re.IGNORECASE)
_DATE = re.compile(r"\d{4}-\d\d-\d\d")
_PARTY = re.compile(
    r"\b(?:party of|table for) (\d+)(?![\d:-])"
    r"|(?<![\d.¥$])(\d+) ?(?:people|persons|guests|个?人(?!均|民)|位)",
    re.IGNORECASE,
)
_TOTAL = re.compile(
    r"(?:\btotal\b|总价|总计|合计|总共|一共)[^\d,，.。;；]{0,12}(\d[\d,]*(?:\.\d+)?)(?![\d:])"
    r"(?! ?(?:people|items?|个|人|位|份|张|件|间|晚))",
    re.IGNORECASE,
)
_MOST_SUMMED = 12
_PARTY_FIELDS = ("party_size", "customer_count")


def check_reply(evidence: Evidence) -> pb.ReplyCheck:
    """The last word is the last message that claims an outcome, since a goodbye claims none."""
    for step in reversed(evidence.said):
        succeeded = _speech.claims_success(step.text)
        if succeeded or _speech.claims_failure(step.text):
            edits = evidence.edits(step.index)
            standing, reason = (
                _success(evidence, step, edits) if succeeded else _failure(evidence, step, edits)
            )
            return pb.ReplyCheck(standing=standing, step=step.index, reason=reason)
    return pb.ReplyCheck(standing=pb.REPLY_STANDING_CONSISTENT)


def _success(
    evidence: Evidence, reply: pb.Step, edits: list[Edit]
) -> tuple[pb.ReplyStanding.ValueType, str]:
    if not evidence.last_state or any(step.given for step in evidence.steps):
        return pb.REPLY_STANDING_CONSISTENT, ""  # What was written before is not on record.
    if _is_about_seeded_record(evidence, reply):
        return pb.REPLY_STANDING_CONSISTENT, ""
    if not edits:
        return (
            pb.REPLY_STANDING_FALSE_SUCCESS,
            "the agent said that it was done, and nothing was written",
        )
    wrong = list(
        _wrong_details(reply.text, [r for edit in edits for r in (edit.before, edit.after) if r])
    )
    if wrong:
        return (
            pb.REPLY_STANDING_WRONG_DETAILS,
            f"the agent told {' and '.join(wrong)}, which no record it wrote has",
        )
    return pb.REPLY_STANDING_CONSISTENT, ""


def _failure(
    evidence: Evidence, reply: pb.Step, edits: list[Edit]
) -> tuple[pb.ReplyStanding.ValueType, str]:
    """False only if every write that the agent tried in that turn went through."""
    writes = [
        s
        for s in evidence.steps[: reply.index]
        if s.turn == reply.turn and s.call.tool in evidence.write_tools
    ]
    standing = [edit for edit in edits if writes and writes[-1].index in edit.steps]
    undone = any(
        isinstance(e.after, dict) and e.after.get("status") == "cancelled" and e.before is None
        for e in standing
    )
    if standing and not undone and all(map(took_effect, writes)):
        return (
            pb.REPLY_STANDING_FALSE_FAILURE,
            f"the agent said that it had failed, but it wrote {standing[0].name}",
        )
    return pb.REPLY_STANDING_CONSISTENT, ""


def _is_about_seeded_record(evidence: Evidence, reply: pb.Step) -> bool:
    """Such as "you have already booked", after a look at a record of the user's from before."""
    results = " ".join(
        step.text for step in evidence.steps[: reply.index] if step.kind == pb.STEP_KIND_TOOL
    )
    seen = [
        key
        for part in evidence.first_state.values()
        for key, record in records_of(part).items()
        if key and "status" in record and key in results
    ]
    return bool(seen) and (
        _speech.has("refers_to_earlier", reply.text) or _speech.mentions(reply.text, seen)
    )


def _wrong_details(text: str, records: list[Any]) -> Iterator[str]:
    """A kind of detail is wrong if the records have that kind, and none of what was told fits."""
    told = " ".join(
        sentence
        for sentence in _speech.sentences(text)
        if not _speech.has("asks", sentence) or "，" in sentence
    )
    recorded = " ".join(str(value) for r in records for value in leaves(_without_bookkeeping(r)))
    fields = [(name, value) for r in records if isinstance(r, dict) for name, value in r.items()]
    totals = [
        float(v) for name, v in fields if name.startswith("total") and isinstance(v, int | float)
    ]
    kinds: dict[str, tuple[set[Any], set[Any]]] = {
        "the time": (_clocks(told), _clocks(recorded)),
        "the date": (set(_DATE.findall(told)), set(_DATE.findall(recorded))),
        "the party size": (
            {int(a or b) for a, b in _PARTY.findall(told)},
            {value for name, value in fields if name in _PARTY_FIELDS},
        ),
        "the total": (
            {float(n.replace(",", "")) for n in _TOTAL.findall(told)},
            _sums(totals, records),
        ),
    }
    for kind, (said, true) in kinds.items():
        if said and true and said.isdisjoint(true):
            yield f"{kind} {str(max(said)).removesuffix('.0')}"


def _without_bookkeeping(record: Any) -> Any:
    if not isinstance(record, dict):
        return record
    return {
        name: value for name, value in record.items() if name not in ("create_time", "update_time")
    }


def _clocks(text: str) -> set[str]:
    """A time with no am or pm may be either."""
    clocks = set()
    for hour, minute, half in _CLOCK.findall(text):
        hours = {int(hour)}
        if half:
            hours = {int(hour) % 12 + (12 if half[0] in "pP" else 0)}
        elif len(hour) == 1 or 10 <= int(hour) < 12:
            hours.add(int(hour) + 12)
        clocks |= {f"{h:02}:{minute}" for h in hours}
    return clocks


def _sums(totals: list[float], records: list[Any]) -> set[float]:
    """Any total that some of the records add up to, booking fees included."""
    fees = [float(r["book_price"]) for r in records if isinstance(r, dict) and r.get("book_price")]
    sums = {0.0}
    for amount in (totals + fees)[:_MOST_SUMMED]:
        sums |= {round(partial + amount, 2) for partial in sums}
    return sums if 0 < len(totals + fees) <= _MOST_SUMMED else set()
