"""The evidence before a step, cut into facts that each make sense alone."""

import json
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property
from itertools import groupby
from typing import Any, Literal, NamedTuple

from judge_service.local_models.encoder.terms import spelt_out, terms, with_plain_times, words
from judge_service.signals.llm.units import sentence_spans

_WEEK = ("monday", "tuesday", "wednesday", "thursday", "friday", "saturday", "sunday")
_OF_A_WEEK = " ".join((*_WEEK, "weekdays weekends daily operates"))
_COUNTS = ("no", "one", "two", "three", "four", "five", "six", "seven")
_NO_HEADINGS = ("attributes", "properties", "features", "data", "result")
_NAMING = ("name", "title")
_LONGEST_FACT = 240
_DEEPEST = 12
_YES, _NO = ("true", "yes"), ("false", "no", "none")


SwitchState = Literal["yes", "no", "unknown"]
_TOLD: dict[SwitchState, str] = {"yes": "has {}", "no": "no {}", "unknown": "{} is unknown"}


class Switch(NamedTuple):
    """A field whose value is yes, no or unknown."""

    owner: str
    key: str
    heading: str
    state: SwitchState

    def fact(self) -> "Fact":
        told = _TOLD[self.state].format(f"{self.key} {self.heading}".strip())
        return Fact(f"{self.owner} {told}".strip(), self)


@dataclass(frozen=True)
class Fact:
    text: str
    switch: Switch | None = None
    also: str = ""
    """Other words by which it is found."""

    @cached_property
    def terms(self) -> frozenset[str]:
        return terms(f"{self.text} {self.also}")


def facts_in(text: str, source: str = "") -> Iterator[Fact]:
    """Split text into facts: JSON field by field, and anything else sentence by sentence."""
    if (document := _parsed(text)) is not text:
        return _facts(document, source, "", 0)
    # The built-in domains answer with a record on each line.
    lines = [_parsed(line) for line in text.splitlines() if line.strip()]
    return (fact for line in lines for fact in _facts([line], source, "", 0))


def _parsed(text: str) -> Any:
    try:
        return json.loads(text) if text.lstrip()[:1] in ("{", "[") else text
    except (ValueError, RecursionError):
        return text


def _facts(value: Any, owner: str, key: str, depth: int) -> Iterator[Fact]:
    if depth > _DEEPEST:
        return
    if isinstance(value, dict) and value:
        yield from _fields(value, owner, key, depth)
    elif isinstance(value, list) and any(isinstance(item, dict | list) for item in value):
        for item in value:
            if name := _name_of(item):
                yield from _named_record(item, name, depth + 1)
            else:
                yield from _facts(item, owner, "", depth + 1)
    elif key and (state := _state_of(value)):
        yield Switch(owner, key, "", state).fact()
    else:
        text = ", ".join(map(str, value)) if isinstance(value, list) else str(value)
        label = f"{owner} {key}".strip()
        for piece in _pieces(with_plain_times(text)):
            yield Fact(f"{label}: {piece}" if label else piece)


def _named_record(record: dict[str, Any], name: str, depth: int) -> Iterator[Fact]:
    """Yield a record's facts. Short fields stay together, so a wrong figure meets the right one."""
    short = {
        key: value
        for key, value in record.items()
        if isinstance(value, str | int | float) and not _state_of(value) and len(str(value)) <= 40
    }
    told = ", ".join(f"{spelt_out(k)} {v}" for k, v in short.items() if v != name)
    for piece in _pieces(with_plain_times(told)):
        yield Fact(f"{name}: {piece}")
    if not told:
        yield Fact(name)
    if rest := {key: value for key, value in record.items() if key not in short}:
        yield from _fields(rest, name, "", depth)


def _fields(record: dict[str, Any], owner: str, key: str, depth: int) -> Iterator[Fact]:
    if all(name.lower() in _WEEK for name in record):
        yield Fact(f"{owner} {key or 'hours'}: {_week(record)}".strip(), also=_OF_A_WEEK)
        return
    # A set of switches, such as kinds of parking, means nothing without its heading.
    is_switches = all(isinstance(value, bool | None) for value in record.values())
    for name, value in record.items():
        if is_switches and (state := _state_of(value)) and key not in _NO_HEADINGS:
            yield Switch(owner, spelt_out(name), key, state).fact()
        else:
            yield from _facts(value, owner, spelt_out(name), depth + 1)


def _week(hours: dict[str, Any]) -> str:
    """Describe opening hours, grouping the days that are alike as people do."""
    by_day = {day.lower(): with_plain_times(str(value)) for day, value in hours.items() if value}
    by_day = {day: times for day, times in by_day.items() if times.lower() != "closed"}
    spans = []
    for times, alike in groupby(_WEEK, key=lambda day: by_day.get(day, "closed")):
        first, *others = (day.title() for day in alike)
        days = f"{first} {'to' if others[1:] else 'and'} {others[-1]}" if others else first
        spans.append(f"{days} {times.replace('-', ' to ')}")
    is_even = len(set(by_day.values())) == 1
    summary = f"{_COUNTS[len(by_day)]} days a week, {'the same' if is_even else 'varying'} hours"
    return f"open {summary}: {', '.join(spans)}"


def _state_of(value: Any) -> SwitchState | None:
    if value in (None, "", [], {}):
        return "unknown"
    word = str(value).lower() if isinstance(value, bool | str) else ""
    return "yes" if word in _YES else "no" if word in _NO else None


def _name_of(item: Any) -> str:
    names = item.items() if isinstance(item, dict) else ()
    return next((str(v)[:60] for k, v in names if k.lower().endswith(_NAMING) and v), "")


def _pieces(text: str) -> Iterator[str]:
    for start, end in sentence_spans(text):
        while end - start > _LONGEST_FACT:
            window = text[start : start + _LONGEST_FACT]
            cut = max(map(window.rfind, ",，"), default=0) + 1 or window.rfind(" ") + 1
            yield window[: cut or None].strip()
            start += cut or _LONGEST_FACT
        if words(piece := text[start:end].strip()):
            yield piece
