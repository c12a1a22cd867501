"""Comparing amounts and times by what they mean, however they are written."""

import re
from datetime import date, datetime, time, tzinfo
from decimal import Decimal
from typing import Any

from vitascope._core.dates import year_first

_AMOUNT = re.compile(r"([¥￥$€£]|CNY|RMB|USD)? ?(-?\d[\d,]*(?:\.\d+)?) ?(元|yuan|CNY|RMB|USD)?")
_CLOCK = re.compile(r"(\d\d?):(\d\d)(?::(\d\d))?")
_PLACES = 6


def compare(value: Any, other: Any, zone: tzinfo | None = None) -> int | None:
    """-1, 0 or 1, or None unless both are amounts or both are times.

    A full time is compared with a date by its date, and with a time of day by that. A time with
    an offset is first moved into `zone`.
    """
    amounts = amount_of(value), amount_of(other)
    # Digits with a leading zero are an id, and "007" is not "7".
    is_id = any(isinstance(side, str) and re.fullmatch(r"0\d+", side) for side in (value, other))
    if amounts[0] is not None and amounts[1] is not None and not is_id:
        return _order(amounts[0], amounts[1])
    first, second = moment_of(value, zone), moment_of(other, zone)
    first, second = _as_coarse_as(first, second), _as_coarse_as(second, first)
    return _order(first, second) if first is not None and type(first) is type(second) else None


def is_moment(value: Any) -> bool:
    return moment_of(value, None) is not None


def is_ordered(value: Any) -> bool:
    return amount_of(value) is not None or is_moment(value)


def _order(first: Any, second: Any) -> int:
    return int(first > second) - int(first < second)


def amount_of(value: Any) -> Decimal | None:
    if isinstance(value, str) and (written := _AMOUNT.fullmatch(value.strip())):
        return Decimal(written[2].replace(",", ""))
    if isinstance(value, int | float) and not isinstance(value, bool) and value == value:
        return Decimal(str(round(value, _PLACES)))
    return None


def moment_of(value: Any, zone: tzinfo | None) -> date | time | None:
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
