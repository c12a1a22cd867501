"""The times, dates, counts and totals in a reply, against the records that it is about."""

import re
from collections.abc import Callable, Collection, Iterator
from decimal import Decimal
from functools import cache, partial
from itertools import islice
from typing import Any

from judge_service.grading.checks.evidence import fields_of
from vitascope import _speech
from vitascope._quantities import amount_of

_CLOCK = re.compile(
    r"(?<![\d:.])(\d\d?)(?:[:：](\d\d)(?::\d\d)?|(?= ?[ap]\.?m\b)|点(半)?(?![\d一二三四五]))"
    r"\s*([ap](?=\.?m\b))?",
    re.IGNORECASE,
)
_MONTHS = ("jan", "feb", "mar", "apr", "may", "jun", "jul", "aug", "sep", "oct", "nov", "dec")
_MONTH = rf"({'|'.join(map(str.title, _MONTHS))})(?:[a-z]{{0,6}})\b"
_DATE = re.compile(
    rf"\d{{4}}-(\d\d)-(\d\d)|(\d\d?)月(\d\d?)[日号]|\b{_MONTH} (\d\d?)(?![\d:])"
    rf"|(?<![\d:])(\d\d?)(?:st|nd|rd|th)? (?:of )?{_MONTH}"
)
_NUMERALS = {
    word: number
    for words in (
        ["one", "two", "three", "four", "five", "six", "seven", "eight", "nine", "ten"],
        "一二三四五六七八九十",
    )
    for number, word in enumerate(words, 1)
} | {"两": 2}
_NUMBER = rf"(?<![\d.¥$a-z十])(\d{{1,4}}|{'|'.join(_NUMERALS)})"
_PARTY = re.compile(
    rf"\b(?:party of|table for|reservation for|booking for) {_NUMBER}\b(?![:-]| ?[ap]\.?m\b| [A-Z])"
    rf"|{_NUMBER} ?(?:people|persons|guests|diners|个?人(?!均|民)|位)"
)
_ITEMS = re.compile(
    rf"{_NUMBER} ?(?:portions?|tickets?|passes|cups?|bags?|bottles?|servings?|[份杯张件盒瓶袋支])"
)
_TOTAL = re.compile(r"\btotal\b|\baltogether\b|总价|总计|合计|总额|实付|共", re.IGNORECASE)
_NO_TOTAL = re.compile(r"refund|differen|sav|discount|退|差|优惠|省", re.IGNORECASE)
_AMOUNT = re.compile(
    r"(?<![\w:.,-])\d[\d,]{0,12}(?:\.\d{1,4})?"
    r"(?![\w:-]|[.,]\d| ?(?:[个人位份张件间晚杯盒月日点天笔单项]"
    r"|(?!in\b|yuan|for|and|alto|total)[a-z]))",
    re.ASCII,
)
_MOST_SUMMED = 12
_MOST_FIELDS = 2000
_PARTY_FIELD = re.compile(r"party_size|customer_count|(num(ber)?_(of_)?)?(guests|people)")
_COUNT_FIELD = re.compile("quantity")
_TOTAL_FIELD = re.compile(r"total(_price|_amount|_cost)?|book_price")
_DIGIT = re.compile(r"\d")
_BOOKKEEPING = re.compile(r"creat|updat|timestamp|birth|dob")
_HAS_ZONE = re.compile(r"\d\d:\d\d(\.\d+)?(Z|\+00:00)")

_Fields = list[tuple[str, Any]]


def wrong_details(text: str, records: Callable[[], list[Any]]) -> Iterator[tuple[str, str]]:
    """A sentence and its detail, for each kind that the records have and nothing told fits."""
    sentences = _speech.sentences(text)
    timed = [_timed(sentence) if _DIGIT.search(sentence) else "" for sentence in sentences]
    kinds: dict[str, tuple[list[list[Any]], Callable[[_Fields], Collection[Any]]]] = {
        "the time": (list(map(_clocks, timed)), lambda fields: _clocks(_times(fields))),
        "the date": (list(map(_dates, timed)), lambda fields: _dates(_times(fields))),
        "the party size": ([_counts(_PARTY, s) for s in sentences], partial(_sums, _PARTY_FIELD)),
        "the count": ([_counts(_ITEMS, s) for s in sentences], partial(_sums, _COUNT_FIELD)),
        "the total": (list(map(_totals, sentences)), _recorded_totals),
    }
    fields = cache(lambda: list(islice(fields_of(records()), _MOST_FIELDS)))
    for kind, (read, recorded) in kinds.items():
        told = [(s, value) for s, values in zip(sentences, read, strict=True) for value in values]
        true = set(recorded(fields())) if told and len(fields()) < _MOST_FIELDS else None
        if true and true.isdisjoint(value for _, value in told):
            yield told[0][0], f"{kind} {told[0][1]}"


def _times(fields: _Fields) -> str:
    texts = (v[:40] for name, v in fields if isinstance(v, str) and not _BOOKKEEPING.search(name))
    recorded = " ".join(texts)
    return "" if _HAS_ZONE.search(recorded) else recorded  # It is told in the user's zone.


def _timed(sentence: str) -> str:
    return " ".join(c for c in _speech.clauses(sentence) if not _speech.has("gives_other_time", c))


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


def _dates(text: str) -> list[str]:
    """As month and day."""
    dates = []
    for found in _DATE.finditer(text):
        month, day = filter(None, found.groups())
        if not day.isdigit():
            month, day = day, month
        number = int(month) if month.isdigit() else _MONTHS.index(month.lower()) + 1
        dates.append(f"{number:02}-{int(day):02}")
    return dates


def _counts(pattern: re.Pattern[str], text: str) -> list[int]:
    words = (found[found.lastindex or 0] for found in pattern.finditer(text))
    return [_NUMERALS.get(word) or int(word) for word in words]


def _totals(sentence: str) -> list[Decimal | None]:
    if not _TOTAL.search(sentence) or _NO_TOTAL.search(sentence):
        return []
    return [amount_of(amount.rstrip(",")) for amount in reversed(_AMOUNT.findall(sentence))]


def _recorded_totals(fields: _Fields) -> set[Decimal]:
    """A whole number may be in cents or fen."""
    totals = _sums(_TOTAL_FIELD, fields)
    return totals | {total / 100 for total in totals if total == total.to_integral_value()}


def _sums(name: re.Pattern[str], fields: _Fields) -> set[Decimal]:
    """Whatever some of the fields with such a name add up to."""
    found = (amount_of(value) for field, value in fields if name.fullmatch(field))
    amounts = [amount for amount in found if amount and amount.is_finite()]
    if not 0 < len(amounts) <= _MOST_SUMMED:
        return set()
    sums = {Decimal(0)}
    for amount in amounts:
        sums |= {part + amount for part in sums}
    return sums
