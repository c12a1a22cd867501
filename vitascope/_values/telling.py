"""Whether a message tells something that a task names."""

from datetime import date, timedelta

from vitascope import _speech
from vitascope._values.spoken import Meaning, Value, date_meanings, read_values, values_in


def tells(text: str, wanted: str, today: date | None, *, whole: bool = False) -> bool:
    """By value if `wanted` is a time, a date or a number, and otherwise as `mentions` does."""
    values, rest = read_values(wanted, today)
    # Digits with a leading zero are a code, and "007" is not "7".
    is_code = wanted.isdigit() and wanted.startswith("0") and wanted != "0"
    if is_code or not values or any(map(str.isalnum, rest)):
        return _speech.mentions(text, [wanted], whole=whole)
    told = {meaning for value in values_in(text, today) for meaning in value.meanings}
    return all(not told.isdisjoint(_spellings(value, today)) for value in values)


def _spellings(value: Value, today: date | None) -> set[Meaning]:
    """Within the coming week, "Thursday" and "the 12th" tell a date too."""
    week = [today + timedelta(days) for days in range(7)] if today else []
    days = [day for day in week if f"{day:%m-%d}" in value.meanings]
    return set(value.meanings).union(*map(date_meanings, days))
