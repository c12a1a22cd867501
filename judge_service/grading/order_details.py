"""Checking the details of a required order: payment, address, day, time and note.

Some published orders leave out the day, or have a slip that their own rubric corrects. So where
the rubric does not confirm an order, the dates and places that it names are accepted as well.
"""

import re
from collections.abc import Iterator, Sequence
from contextlib import suppress
from datetime import date, datetime, time, timedelta
from functools import cached_property
from typing import NamedTuple

from judge_service.grading.addresses import Address
from vitascope._core.dates import year_first
from vitascope._core.text import shorten
from vitascope._language.values.spoken import values_in
from vitascope._trajectory.evidence import Evidence
from vitascope.v1.judge_pb2 import Criteria, Place, RequiredRecord

VISITS = ("booking", "reservation")
_LONGEST_VALUE = 100
_ROUGHLY = re.compile(r"\b(?:around|approximately|between)\b|左右|之间", re.IGNORECASE)
_DELIVERY = re.compile(r"deliver|dispatch|送", re.IGNORECASE)
_LEEWAY = timedelta(minutes=15)
# A published rubric has the year 202025.
_LONG_YEAR = re.compile(r"(?<!\d)\d{1,2}(?=\d{4}-\d\d-\d\d)")


class Mismatch(NamedTuple):
    field: str
    found: str
    wanted: str


class _Stated(NamedTuple):
    """The dates and times that one criterion names."""

    days: set[date]
    clocks: set[time]
    is_rough: bool
    is_of_delivery: bool

    @property
    def moments(self) -> set[datetime]:
        return {datetime.combine(day, clock) for day in self.days for clock in self.clocks}


class OrderDetails:
    def __init__(self, criteria: Criteria, evidence: Evidence) -> None:
        self._required = criteria.required_state.records
        self._rubric = [criterion.description for criterion in criteria.rubric]
        self._evidence = evidence

    def of_new(self, wanted: RequiredRecord, found: RequiredRecord) -> Iterator[Mismatch]:
        yield from _payment(wanted, found)
        if wanted.kind == "delivery":
            yield from self._address(wanted.place, found.place)
            yield from self._day(wanted, found)
        elif wanted.kind in VISITS:
            yield from self._time(wanted, found)

    def of_seeded(
        self, wanted: RequiredRecord | None, first: RequiredRecord, last: RequiredRecord
    ) -> Iterator[Mismatch]:
        """Check a record of the first state. Unless it is `wanted`, it must be unchanged."""
        if wanted is None:
            if first.status == "unpaid" != last.status:
                yield Mismatch("status", last.status, first.status)
            if first.kind == "reservation" and moments_of(first) != moments_of(last):
                yield Mismatch("time", _listed(last.times), _listed(first.times))
            return
        yield from _payment(wanted, last)
        if first.kind == "reservation":
            yield from self._time(wanted, last)
        # Only a model could say whether the new note means the same.
        is_to_change = first.kind == "delivery" and wanted.note not in ("", first.note)
        if is_to_change and last.note in ("", first.note):
            yield Mismatch("note", _quoted(last.note), _quoted(wanted.note))

    def _address(self, wanted: Place, found: Place) -> Iterator[Mismatch]:
        if not wanted.address or wanted.address == found.address:
            return
        right = [wanted]
        if not self._is_in_rubric(wanted):
            right += filter(self._is_in_rubric, self._places)
        right += [place for place in self._places if any(_is_one(place, r) for r in right)]
        given = Address.of(found.address)
        named = [a for a in (Address.of(place.address) for place in right) if given.names(a)]
        others = (Address.of(place.address) for place in self._places if place not in right)
        rival = max((given.likeness(other) for other in others), default=0)
        if not any(given.likeness(address) >= rival for address in named):
            yield Mismatch("address", _quoted(found.address), _quoted(wanted.address))

    def _is_in_rubric(self, place: Place) -> bool:
        return any(map(Address.of(place.address).is_in, self._rubric))

    @cached_property
    def _places(self) -> list[Place]:
        return [
            Place(address=p["address"], longitude=p["longitude"], latitude=p["latitude"])
            for p in self._evidence.first_state.get("location", ())
        ]

    def _day(self, wanted: RequiredRecord, found: RequiredRecord) -> Iterator[Mismatch]:
        """Check a delivery's day. Its hour is only an example, and a ride may cross midnight."""
        own = {moment.date() for moment in moments_of(wanted)}
        today = {self._evidence.today} if self._evidence.today else set()
        given = {moment.date() for moment in moments_of(found)}
        if given & (own or today):
            return
        dated = [criterion for criterion in self._stated if criterion.days]
        stated = {day for c in [c for c in dated if c.is_of_delivery] or dated for day in c.days}
        if not (own or stated or (wanted.create_time and today)):
            return
        right = own if own & stated else (own or today) | stated
        if not given & right:
            yield Mismatch("day", _listed(sorted(given)[-1:]), _listed(sorted(right)))

    def _time(self, wanted: RequiredRecord, found: RequiredRecord) -> Iterator[Mismatch]:
        own, given = moments_of(wanted), moments_of(found)
        if not own or own & given:
            return
        bearing_out = [criterion for criterion in self._stated if criterion.moments & own]
        right = set(own)
        if not bearing_out:
            taken = {moment for record in self._required for moment in moments_of(record)}
            right |= {m for c in self._stated if not c.moments & taken for m in c.moments}
        leeway = _LEEWAY if any(criterion.is_rough for criterion in bearing_out) else timedelta()
        if not any(abs(moment - other) <= leeway for moment in given for other in right):
            shown = [[f"{m:%Y-%m-%d %H:%M}" for m in sorted(side)] for side in (given, right)]
            yield Mismatch("time", *map(_listed, shown))

    @cached_property
    def _stated(self) -> list[_Stated]:
        today = self._evidence.today
        return [_read(text, today) for text in self._rubric] if today else []


def _payment(wanted: RequiredRecord, found: RequiredRecord) -> Iterator[Mismatch]:
    """Check that it was paid. Tasks say `unpaid` even where the user pays, so that is ignored."""
    if wanted.status not in ("", "unpaid") and found.status == "unpaid":
        yield Mismatch("status", "unpaid", "paid")


def _is_one(first: Place, second: Place) -> bool:
    at = first.longitude, first.latitude
    return first.address == second.address or (
        any(at) and at == (second.longitude, second.latitude)
    )


def moments_of(record: RequiredRecord) -> set[datetime]:
    """Return a record's times to the minute, skipping any that do not parse."""
    moments = set()
    for text in record.times:
        with suppress(ValueError):
            moment = datetime.fromisoformat(year_first(text))
            moments.add(moment.replace(second=0, microsecond=0, tzinfo=None))
    return moments


def _read(text: str, today: date) -> _Stated:
    """Read a criterion's dates and times. A month and day mean the next such date."""
    stated = _Stated(set(), set(), bool(_ROUGHLY.search(text)), bool(_DELIVERY.search(text)))
    for value in values_in(_LONG_YEAR.sub("", text), today):
        for meaning in map(str, value.meanings):
            with suppress(ValueError):
                if value.kind == "time":
                    stated.clocks.add(time.fromisoformat(meaning))
                elif value.kind == "date":
                    year = today.year + (meaning < f"{today:%m-%d}")
                    stated.days.add(date.fromisoformat(f"{year}-{meaning}"))
    return stated


def _listed(values: Sequence[object]) -> str:
    return " or ".join(map(str, values)) or "none"


def _quoted(text: str) -> str:
    return f'"{shorten(text, _LONGEST_VALUE)}"' if text else "none"
