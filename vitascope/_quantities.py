"""Comparing amounts and times by what they mean, however they are written."""

import re
from datetime import date, datetime, time, tzinfo
from decimal import Decimal
from typing import Any

from vitascope._dates import year_first

_AMOUNT = re.compile(r"([¥￥$€£]|CNY|RMB|USD)? ?(-?\d[\d,]*(?:\.\d+)?) ?(元|yuan|CNY|RMB|USD)?")
_CLOCK = re.compile(r"(\d\d?):(\d\d)(?::(\d\d))?")
_PLACES = 6


def compare(value: Any, other: Any, zone: tzinfo | None = None) -> int | None:
    """-1, 0 or 1, or None unless both are amounts or both are times.

    A full time is compared with a date by its date, and with a time of day by that. A time with
    an offset is first moved into `zone`.
    """
    amounts = _amount(value), _amount(other)
    # Two strings of plain digits may be ids, where "007" is not "7".
    both_digits = all(isinstance(side, str) and side.isdigit() for side in (value, other))
    if amounts[0] is not None and amounts[1] is not None and not both_digits:
        return _order(amounts[0], amounts[1])
    first, second = _moment(value, zone), _moment(other, zone)
    first, second = _as_coarse_as(first, second), _as_coarse_as(second, first)
    return _order(first, second) if first is not None and type(first) is type(second) else None


def is_ordered(value: Any) -> bool:
    return _amount(value) is not None or _moment(value, None) is not None


def _order(first: Any, second: Any) -> int:
    return int(first > second) - int(first < second)


def _amount(value: Any) -> Decimal | None:
    if isinstance(value, str) and (written := _AMOUNT.fullmatch(value.strip())):
        return Decimal(written[2].replace(",", ""))
    if isinstance(value, int | float) and not isinstance(value, bool) and value == value:
        return Decimal(str(round(value, _PLACES)))
    return None


def _moment(value: Any, zone: tzinfo | None) -> date | time | None:
    if not isinstance(value, str):
        return None
    try:
        if clock := _CLOCK.fullmatch(value.strip()):
            return time(int(clock[1]), int(clock[2]), int(clock[3] or 0))
        text = year_first(value)
        if text[4:5] != "-":
            return None
        if ":" not in text:
            return date.fromisoformat(text)
        moment = datetime.fromisoformat(text)
        return (moment.astimezone(zone) if moment.tzinfo and zone else moment).replace(tzinfo=None)
    except (ValueError, OverflowError):
        return None


def _as_coarse_as(moment: date | time | None, other: date | time | None) -> date | time | None:
    if isinstance(moment, datetime) and not isinstance(other, datetime):
        return moment.time() if isinstance(other, time) else moment.date()
    return moment
