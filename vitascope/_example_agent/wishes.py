"""What the example agent can make of a message."""

import calendar
import re
from contextlib import suppress
from dataclasses import dataclass
from datetime import date, timedelta

_ENGLISH = ["one", "two", "three", "four", "five", "six", "seven", "eight", "nine", "ten"]
_NUMBERS = {w: n for words in ("一二三四五六七八九十", _ENGLISH) for n, w in enumerate(words, 1)}
_NUMBERS["两"] = 2
_NUMBER = rf"(\d+|{'|'.join(_NUMBERS)})"
_PARTY = re.compile(
    rf"{_NUMBER} ?(?:个人|人|位(?!同事|朋友)|people|guests|of us)"
    rf"|(?:for|make it) {_NUMBER}\b(?![:.]\d| ?[ap]m)"
)
_CLOCK = re.compile(rf"(\d\d?):(\d\d)|{_NUMBER} ?(?:点(半)?|pm)")
_BUDGET = re.compile(r"(?:人均|每人)\D{0,6}(\d+)|(\d+) (?:\w+ )?(?:per person|a head|each)")
_MONTHS = [name.lower() for name in calendar.month_name[1:]]
_MONTH_AND_DAY = re.compile(rf"(\d\d?)[月-](\d\d?)(?![-\d])|(\d\d?) ({'|'.join(_MONTHS)})")
_DAYS_AHEAD = {2: "后天|day after tomorrow", 1: "明|tomorrow", 0: "今|tonight|today"}
_NO_SPICE = re.compile(r"不吃辣|不了辣|不能吃辣|不要辣|(no|not|nothing|can't|cannot) (\w+ )?spic")
_YES = re.compile(r"^(yes|ok|sure)|go ahead|好的|可以|确认")


@dataclass
class Wishes:
    day: date | None = None
    time: str | None = None
    party_size: int | None = None
    budget: int | None = None
    no_spice: bool = False
    cheapest: bool = False

    def update(self, message: str, today: date) -> None:
        text = message.lower()
        self.day = _day(text, today) or self.day
        if clock := _CLOCK.search(text):
            hour = _number(clock[1] or clock[3])
            self.time = f"{hour + 12 * (hour < 10):02}:{clock[2] or ('30' if clock[4] else '00')}"
        if party := _PARTY.search(text):
            self.party_size = _number(party[1] or party[2])
        if budget := _BUDGET.search(text):
            self.budget = int(budget[1] or budget[2])
        self.cheapest |= bool(re.search("cheapest|最便宜", text))
        self.no_spice |= bool(_NO_SPICE.search(text))


def agrees(message: str) -> bool:
    return bool(_YES.search(message.lower()))


def _day(text: str, today: date) -> date | None:
    if written := _MONTH_AND_DAY.search(text):
        month = int(written[1]) if written[1] else _MONTHS.index(written[4]) + 1
        with suppress(ValueError):  # Such as "20-40", which is no date.
            return today.replace(month=month, day=int(written[2] or written[3]))
    for days in range(7):
        day = today + timedelta(days=days)
        if re.search(f"{day:%A}|(周|星期){'一二三四五六日'[day.weekday()]}".lower(), text):
            return day
    ahead = (days for days, words in _DAYS_AHEAD.items() if re.search(words, text))
    return next((today + timedelta(days=days) for days in ahead), None)


def _number(word: str) -> int:
    return _NUMBERS.get(word) or int(word)
