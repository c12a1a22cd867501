"""Dates and times as people type them."""

import re
from typing import Any

_YEAR_FIRST = re.compile(
    r"(\d{4}) ?[-/.年] ?(\d\d?) ?[-/.月] ?(\d\d?) ?日?(?:[ T]?(\d\d?)(:\d\d.*))?"
)
_YEAR_LAST = re.compile(
    r"\d\d?[-/. ]+(\d\d?|[a-z]{3,9})[-/. ]+\d\d|[a-z]{3,9}\.? \d\d?,? \d{4}", re.I
)


def year_first(value: Any) -> Any:
    """Spell a date or time as YYYY-MM-DD HH:MM. What is not a date at all is left as it is."""
    if not isinstance(value, str):
        return value
    text = " ".join(value.split())  # Some published times hold a no-break space.
    if parts := _YEAR_FIRST.fullmatch(text):
        year, month, day, hour, rest = parts.groups()
        return f"{year}-{month:0>2}-{day:0>2}" + (f" {hour:0>2}{rest}" if hour else "")
    if _YEAR_LAST.match(text):
        raise ValueError(f"write {text!r} with the year first, as YYYY-MM-DD")
    return text
