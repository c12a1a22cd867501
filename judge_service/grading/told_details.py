"""The times, dates, party sizes and totals in a reply, against the records that it is about."""

import re
from collections.abc import Iterator
from decimal import Decimal
from typing import Any

from vitascope import _speech
from vitascope._quantities import amount_of
from vitascope._state import leaves

_CLOCK = re.compile(
    r"(?<![\d:.])(\d\d?)(?::(\d\d)(?::\d\d)?|(?= ?[ap]\.?m\b)|点(半)?(?!\d))\s*([ap](?=\.?m\b))?",
    re.IGNORECASE,
)
_DATE = re.compile(r"\d{4}-\d\d-\d\d")
_PARTY = re.compile(
    r"\b(?:party of|table for) (\d+)(?![\d:-]| ?[ap]\.?m\b)"
    r"|(?<![\d.¥$])(\d+) ?(?:people|persons|guests|个?人(?!均|民)|位)",
    re.IGNORECASE,
)
_TOTAL = re.compile(r"\btotal\b|总价|总计|合计|总共|一共", re.IGNORECASE)
_AMOUNT = re.compile(
    r"(?<![\d:])\d[\d,]*(?:\.\d+)?(?![\d:]| ?(?:people|items?|[个人位份张件间晚]))"
)
_MOST_SUMMED = 12
_PARTY_FIELDS = ("party_size", "customer_count")
_BOOKKEEPING = ("create_time", "update_time")


def wrong_details(text: str, records: list[dict[str, Any]]) -> Iterator[str]:
    """A kind of detail is wrong if the records have that kind, and none of what was told fits."""
    clauses = [
        clause for sentence in _speech.sentences(text) for clause in _speech.clauses(sentence)
    ]
    timed = " ".join(clause for clause in clauses if not _speech.has("gives_other_time", clause))
    totals = " ".join(sentence for sentence in _speech.sentences(text) if _TOTAL.search(sentence))
    fields = [(name, value) for record in records for name, value in record.items()]
    recorded = " ".join(
        map(str, leaves([value for name, value in fields if name not in _BOOKKEEPING]))
    )
    kinds: dict[str, tuple[list[Any], set[Any]]] = {
        "the time": (_clocks(timed), set(_clocks(recorded))),
        "the date": (_DATE.findall(timed), set(_DATE.findall(recorded))),
        "the party size": (
            [int(a or b) for a, b in _PARTY.findall(text)],
            {value for name, value in fields if name in _PARTY_FIELDS and isinstance(value, int)},
        ),
        "the total": (list(map(amount_of, _AMOUNT.findall(totals)))[::-1], _sums(fields)),
    }
    for kind, (said, true) in kinds.items():
        if said and true and true.isdisjoint(said):
            yield f"{kind} {said[0]}"


def _clocks(text: str) -> list[str]:
    """A time with no am or pm may be either."""
    clocks = []
    for hour, minute, half_past, half_of_day in _CLOCK.findall(text):
        hours = [int(hour)]
        if half_of_day:
            hours = [int(hour) % 12 + (12 if half_of_day in "pP" else 0)]
        elif not hour.startswith("0") and int(hour) < 12:
            hours.append(int(hour) + 12)
        clocks += [f"{h:02}:{minute or ('30' if half_past else '00')}" for h in hours]
    return clocks


def _sums(fields: list[tuple[str, Any]]) -> set[Decimal]:
    """Any total that some of the records add up to, booking fees included."""
    priced = (
        amount_of(value)
        for name, value in fields
        if name.startswith("total") or name == "book_price"
    )
    amounts = [amount for amount in priced if amount]
    if not 0 < len(amounts) <= _MOST_SUMMED:
        return set()
    sums = {Decimal(0)}
    for amount in amounts:
        sums |= {partial + amount for partial in sums}
    return sums
