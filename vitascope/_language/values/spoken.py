"""Finding times, dates and numbers in English and Chinese text."""

import re
import unicodedata
from collections.abc import Callable, Iterable
from datetime import date, timedelta
from decimal import Decimal
from typing import Literal, NamedTuple

from vitascope._language.values.numerals import as_digits

Kind = Literal["time", "date", "weekday", "money", "people", "count", "measure", "number"]
Meaning = str | Decimal
"""`20:00`, `03-12`, `day 12`, `weekday 3` or an amount. Equal meanings are one value."""


class Value(NamedTuple):
    kind: Kind
    meanings: frozenset[Meaning]
    """Several if the words leave it open: "8:00" may be in the morning or the evening."""
    written: str


class Told(NamedTuple):
    values: list[Value]
    rest: str
    """The text without them."""


_MONTHS = "january february march april may june july august september october november december"
_MONTH_NUMBERS = {name[:3]: n for n, name in enumerate(_MONTHS.split(), 1)}
# Only a capital tells the month from the verb.
_MONTH = rf"(?-i:May)|{_MONTHS.replace('may ', '').replace(' ', '|')}|sept"
_MONTH += "|" + "|".join(name for name in _MONTH_NUMBERS if name != "may")
_WEEKDAYS = ("mon", "tue", "wed", "thu", "fri", "sat", "sun")
_DAYS_AHEAD = {
    "day after tomorrow": 2, "tomorrow": 1, "tonight": 0, "today": 0, "yesterday": -1,
    "大后": 3, "后": 2, "明": 1, "今": 0, "昨": -1, "前": -2,
}  # fmt: skip
_NUMBER = r"(?<![\d.])(?P<number>(?:\d{1,3}(?:,\d{3}){1,4}|\d{1,12})(?:\.\d{1,4})?)(?!\d)"
_HOUR = r"(?<![\d.])(?<!\d:)(?P<hour>[01]?\d|2[0-4])"
_HALF = r"(?P<half>[ap])\.?m\b\.?"
_PART_OF_DAY = r"(?: (?:in the|this|at|tomorrow) (?P<part>morning|afternoon|evening|night))?"
_DAY = r"(?<![\d.])(?<!\d:)(?P<day>[0-3]?\d)(?:st|nd|rd|th)?"
_Found = re.Match[str]


def date_meanings(day: date) -> set[Meaning]:
    """Return every way to name the day."""
    return {f"{day:%m-%d}", f"day {day.day}", f"weekday {day.weekday()}"}


def _clock(found: _Found) -> Iterable[Meaning]:
    parts = found.groupdict("")
    hour = int(parts["hour"])
    fraction = {"半": 30, "1刻": 15, "3刻": 45}.get(parts.get("fraction", ""), 0)
    minutes = int(parts.get("minute") or 0) + fraction
    if offset := parts.get("offset", "").lower():
        minutes = {"half": 30, "quarter": 15}.get(offset) or int(offset)
        minutes *= -1 if parts["side"].lower() == "to " else 1
    period = (parts.get("half") or parts.get("part") or parts.get("period") or "").lower()
    if hour > 12 or parts["hour"].startswith("0"):
        hours = [hour + 12 * (period == "p" and hour < 12)]
    elif period == "中午":
        hours = [hour if hour > 9 else hour + 12]
    elif period:
        is_early = period in ("a", "morning", "凌晨", "早", "早上", "早晨", "上午")
        is_midnight = hour == 12 and period not in ("p", "afternoon", "下午")
        hours = [hour % 12 + 12 * (not is_early and not is_midnight)]
    else:
        hours = [hour, hour + 12]
    return ("{:02}:{:02}".format(*divmod((h * 60 + minutes) % 1440, 60)) for h in hours)


def _month_and_day(found: _Found) -> Iterable[Meaning]:
    month = found["month"].casefold()
    number = int(month) if month.isdigit() else _MONTH_NUMBERS.get(month[:3], 0)
    return [f"{number:02}-{int(found['day']):02}"]


def _either_order(found: _Found) -> Iterable[Meaning]:
    return [f"{int(found[1]):02}-{int(found[2]):02}", f"{int(found[2]):02}-{int(found[1]):02}"]


def _amount(found: _Found) -> Iterable[Meaning]:
    return [Decimal(found["number"].replace(",", ""))]


def _number_or_time(found: _Found) -> Iterable[Meaning]:
    return [*_amount(found), *_clock(found)]


# In this order. What one form has taken, later ones do not see.
_FORMS: list[tuple[Kind, str, Callable[[_Found], Iterable[Meaning]]]] = [
    ("date", r"(?<!\d)\d{4}[-/.](?P<month>\d\d?)[-/.](?P<day>\d\d?)T?", _month_and_day),
    ("date", r"(?:\d{4} ?年 ?)?(?P<month>\d\d?) ?月 ?(?P<day>\d\d?) ?[日号]?", _month_and_day),
    ("time", rf"{_HOUR}(?= ?[-–] ?\d\d?(?::\d\d)? ?[ap]\.?m\b)", _clock),
    ("time", r"\b(?P<offset>half|quarter|\d[05]|5) "
             r"(?P<side>past |(?<=half )|(?<=quarter )to |(?<=2[05] )to |(?<=10 )to (?!1[12]))"
             rf"(?=(?:\d|1[012])\b){_HOUR}\b"
             rf"(?: ?{_HALF})?{_PART_OF_DAY}", _clock),
    ("time", r"(?:(?P<period>凌晨|早[上晨]?|[上中下]午|傍?晚上?|夜里|morning|afternoon|evening)"
             rf"(?: at)? ?)?{_HOUR}"
             r" ?(?:[点时]钟?|:(?=\d\d))"
             r"(?:(?P<fraction>半|[13]刻)|(?P<minute>[0-5]\d|\d(?=分))(?::\d\d|分)?(?!\d)|(?<!:))"
             rf"(?: ?{_HALF})?{_PART_OF_DAY}", _clock),
    ("time", rf"{_HOUR}(?:\.(?P<minute>[0-5]\d))? ?(?:{_HALF}|o'clock|(?= in the (?:mor|aft|eve)))"
             rf"{_PART_OF_DAY}", _clock),
    ("time", r"\b(?:12 )?(?:noon|midday)\b", lambda _: ["12:00"]),
    ("time", r"\bmidnight\b", lambda _: ["00:00"]),
    ("date", rf"{_DAY} (?:of )?(?P<month>{_MONTH})\b(?! \d\d?\b)(?:,? \d{{4}})?", _month_and_day),
    ("date", rf"\b(?P<month>{_MONTH})\.? (?:the )?{_DAY}\b(?:,? \d{{4}})?", _month_and_day),
    ("money", r"(?:[$¥€£]|\b(?:USD|CNY|RMB|EUR|GBP)|人均|[单总票差]价)[ :是为¥]*"
              rf"{_NUMBER}(?: ?[元块])?", _amount),
    ("money", rf"{_NUMBER} ?(?:[元块]|(?:yuan|dollars?|pounds?|euros?|bucks|quid|USD|CNY|RMB"
              r"|a head|apiece|(?:per|a|/) ?(?:person|head|night))\b)", _amount),
    # It may be a rating, such as 4/5, so it is never held against a date.
    ("measure", r"(?<![\d.])([0-3]?\d)/([0-3]?\d)(?:/\d{2,4})?(?![\d.])", _either_order),
    ("date", rf"\bthe {_DAY}(?<=[a-z])\b|(?<![\d.])(?=\d\d?日)(?P<only>\d\d?)日",
     lambda found: [f"day {int(found['day'] or found['only'])}"]),
    ("people", rf"\b(?:party of|(?:table|reservation|booking) for|(?:guests|people|party size|人数)"
               rf" ?[:|] ?) ?{_NUMBER}", _amount),
    ("people", rf"{_NUMBER} ?(?:(?:people|persons|guests|diners|of you)\b|个?人(?!均)|位)",
     _amount),
    ("count", rf"{_NUMBER} ?(?:(?:portion|ticket|pass|cup|bag|bottle|serving)e?s?\b"
              r"|[份杯张件盒瓶袋支])", _amount),
    ("measure", rf"{_NUMBER}[ -]?(?:(?:k?m|kg|met(?:re|er)s?|min(?:ute)?s?|hours?|days?|weeks?"
                r"|nights?|stars?)\b|[%★⭐米寸岁天周晚折分]|公[里斤]|个?小时)", _amount),
    ("measure", rf"{_DAY}号", lambda day: [Decimal(day["day"]), f"day {int(day['day'])}"]),
    ("number", rf"(?P<number>{_HOUR}\.(?P<minute>[0-5]\d))(?!\d)", _number_or_time),
    ("number", rf"(?<=\bat )(?P<number>{_HOUR})(?![\d.,]\d|\d|[a-z])", _number_or_time),
    ("number", rf"(?<![a-z_#])(?<![a-z\d]-){_NUMBER}(?![a-z_])", _amount),
]  # fmt: skip
_PATTERNS = [(kind, re.compile(form, re.I | re.ASCII), read) for kind, form, read in _FORMS]
_WEEKDAY = re.compile(
    r"\b(?:mon|tues|wednes|thurs|fri|satur|sun)day\b|\b(?-i:Mon|Tues?|Wed|Thu|Thurs|Fri|Sat|Sun)\b"
    r"|(?:周|星期|礼拜)([一二三四五六日天])",
    re.I | re.ASCII,
)
_RELATIVE = re.compile(
    r"\b(day after tomorrow|tomorrow|tonight|today|yesterday)\b"
    r"|(大后|[后明今昨前])(?:天|(?<![后前])[晚早])",
    re.I | re.ASCII,
)
_ID = re.compile(r"\b(?!(?:USD|CNY|RMB|EUR|GBP)\d)[A-Za-z]{1,6}[-_]?\d[\w-]*(?![\w:])", re.ASCII)
_LIST_NUMBER = re.compile(r"^\W{0,4}\d\d?(?:[.)](?!\d)|、)", re.MULTILINE)
_GAP = "\0"


def read_values(text: str, today: date | None) -> Told:
    """Find the values in a text. `today` gives "tomorrow" its meaning."""
    values: list[Value] = []

    def take(kind: Kind, meanings: Iterable[Meaning], found: _Found) -> str:
        values.append(Value(kind, frozenset(meanings), found[0].strip()))
        return _GAP

    text = unicodedata.normalize("NFKC", text).replace("*", "").replace("’", "'")
    text = _WEEKDAY.sub(lambda found: take("weekday", [_weekday(found)], found), text)
    for found in _RELATIVE.finditer(text) if today else ():
        days = timedelta(_DAYS_AHEAD[(found[1] or found[2]).lower()])
        if today and date.min.year < today.year < date.max.year:
            take("date", [f"{today + days:%m-%d}"], found)
    text = as_digits(_ID.sub(_GAP, _LIST_NUMBER.sub("", text)))
    for kind, pattern, read in _PATTERNS if re.search(r"\d|noon|mid", text, re.I) else ():
        text = pattern.sub(lambda found: take(kind, read(found), found), text)  # noqa: B023
    return Told(values, _RELATIVE.sub(_GAP, text).replace(_GAP, " "))


def values_in(text: str, today: date | None) -> list[Value]:
    return read_values(text, today).values


def meanings_in(text: str) -> set[Meaning]:
    return {meaning for value in values_in(text, None) for meaning in value.meanings}


def _weekday(found: _Found) -> Meaning:
    if found[1]:
        return f"weekday {min('一二三四五六日天'.index(found[1]), 6)}"
    return f"weekday {_WEEKDAYS.index(found[0][:3].lower())}"
