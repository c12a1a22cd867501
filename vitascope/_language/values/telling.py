"""Whether a message tells something that a task names."""

import re
from datetime import date, timedelta
from functools import lru_cache

from vitascope._language import speech
from vitascope._language.values.numerals import as_digits
from vitascope._language.values.spoken import Meaning, Value, date_meanings, read_values

_OF_THE_CALENDAR = ("time", "date", "weekday")
_YEAR = re.compile(r"\d{4}")
_read = lru_cache(maxsize=16)(read_values)  # Each of a task's checks reads the same messages.


def tells(text: str, wanted: str, today: date | None, *, whole: bool = False) -> bool:
    """Whether the text has `wanted`: by value for a time, date or amount, or else as words."""
    values, rest = read_values(wanted, today)
    # "007" is a code and not 7, and -5 is not 5.
    if re.fullmatch(r"0\d+|-.*", wanted) or not values or any(map(str.isalnum, rest)):
        return speech.mentions(text, [wanted], whole=whole)
    told = _read(text, today).values
    return all(
        any(_is_same(value, other, today) for other in told) or _is_written(value, text, told)
        for value in values
    )


def _is_same(wanted: Value, told: Value, today: date | None) -> bool:
    if told.meanings.isdisjoint(_spellings(wanted, today)):
        return False
    if wanted.kind in _OF_THE_CALENDAR:
        return len({year for v in (wanted, told) for year in _YEAR.findall(v.written)}) <= 1
    if wanted.kind == "measure":
        return _unit(wanted) == _unit(told)
    return wanted.kind == told.kind or "number" in (wanted.kind, told.kind)


def _is_written(wanted: Value, text: str, told: list[Value]) -> bool:
    """Whether a plain number appears, as in the code "#4021", outside any date or time."""
    if wanted.kind != "number" or not wanted.written.isdigit():
        return False
    alone = re.compile(rf"(?<![A-Za-z\d])(?<!\d[.,:]){wanted.written}(?![.,:]?\d)")
    taken = " ".join(_YEAR.sub("", v.written) for v in told if v.kind in _OF_THE_CALENDAR)
    unlisted = re.sub(r"(?m)^\W{0,4}\d[.)、] ?(?=\D)", "", text)
    return len(alone.findall(as_digits(unlisted))) > len(alone.findall(taken))


def _unit(value: Value) -> str:
    return re.sub(r"[\d.,\s-]|s$", "", value.written.casefold())[:3]


def _spellings(value: Value, today: date | None) -> set[Meaning]:
    """Return a value's meanings. Within the coming week, "Thursday" names a date too."""
    week = [today + timedelta(days) for days in range(7)] if today else []
    days = [day for day in week if f"{day:%m-%d}" in value.meanings]
    return set(value.meanings).union(*map(date_meanings, days))
