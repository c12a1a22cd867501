"""The dates of festivals, worked out from the calendar for any year."""

import re
from collections.abc import Callable
from datetime import date, timedelta

from lunar_python import Lunar

from vitascope.domain import Refusal

_DateIn = Callable[[int], date | None]
YEARS = range(1950, 2101)
# Words that do not tell one festival from another.
_FILLER = re.compile(r"\b(the|day|festival|holidays?)\b|^\d{4}年?|假期|节日?|[\W_]")


def _fixed(month: int, day: int) -> _DateIn:
    return lambda year: date(year, month, day)


def _nth_weekday(month: int, weekday: int, nth: int) -> _DateIn:
    def date_in(year: int) -> date:
        first = date(year, month, 1)
        return first + timedelta(days=(weekday - first.weekday()) % 7, weeks=nth - 1)

    return date_in


def _lunar(month: int, day: int, days_earlier: int = 0) -> _DateIn:
    def date_in(year: int) -> date | None:
        # The last lunar month mostly falls in the next solar year.
        for lunar_year in (year - 1, year):
            solar = Lunar.fromYmd(lunar_year, month, day).getSolar()
            found = date.fromisoformat(solar.toYmd()) - timedelta(days=days_earlier)
            if found.year == year:
                return found
        return None

    return date_in


def _solar_term(key: str) -> _DateIn:
    return lambda year: date.fromisoformat(Lunar.fromYmd(year, 6, 1).getJieQiTable()[key].toYmd())


# The Chinese name, the English name, then other names that people use.
_FESTIVALS: dict[tuple[str, ...], _DateIn] = {
    ("元旦", "New Year's Day", "New Year"): _fixed(1, 1),
    ("腊八节", "Laba Festival"): _lunar(12, 8),
    ("除夕", "Chinese New Year's Eve", "Lunar New Year's Eve", "大年三十"): _lunar(1, 1, 1),
    ("春节", "Spring Festival", "Chinese New Year", "Lunar New Year", "大年初一"): _lunar(1, 1),
    ("元宵节", "Lantern Festival", "正月十五"): _lunar(1, 15),
    ("情人节", "Valentine's Day", "Valentine"): _fixed(2, 14),
    ("龙头节", "Dragon Head Festival", "龙抬头", "二月二"): _lunar(2, 2),
    ("妇女节", "Women's Day", "International Women's Day", "三八", "三八妇女节"): _fixed(3, 8),
    ("清明节", "Qingming Festival", "Tomb-Sweeping Day"): _solar_term("清明"),
    ("劳动节", "Labor Day", "Labour Day", "May Day", "五一", "五一劳动节"): _fixed(5, 1),
    ("母亲节", "Mother's Day"): _nth_weekday(5, 6, 2),
    ("儿童节", "Children's Day", "六一", "六一儿童节"): _fixed(6, 1),
    ("端午节", "Dragon Boat Festival", "Duanwu"): _lunar(5, 5),
    ("父亲节", "Father's Day"): _nth_weekday(6, 6, 3),
    ("建党节", "Party Founding Day", "七一"): _fixed(7, 1),
    ("立秋", "Start of Autumn", "Beginning of Autumn"): _solar_term("立秋"),
    ("七夕节", "Qixi Festival", "Chinese Valentine's Day", "七夕情人节"): _lunar(7, 7),
    ("教师节", "Teachers' Day"): _fixed(9, 10),
    ("中秋节", "Mid-Autumn Festival", "Moon Festival"): _lunar(8, 15),
    ("国庆节", "National Day", "Chinese National Day", "十一", "十一国庆节"): _fixed(10, 1),
    ("重阳节", "Double Ninth Festival", "Chongyang"): _lunar(9, 9),
    ("冬至", "Winter Solstice", "Dongzhi"): _solar_term("DONG_ZHI"),
    ("平安夜", "Christmas Eve"): _fixed(12, 24),
    ("圣诞节", "Christmas Day"): _fixed(12, 25),
}


def _normalised(name: str) -> str:
    return _FILLER.sub("", name.strip().lower())


# Names match whole or not at all: a near miss is how Father's Day becomes Mother's Day.
_NAMES_OF = {_normalised(name): names for names in _FESTIVALS for name in names}


def festival_date(name: str, year: int, *, chinese: bool) -> tuple[str, date]:
    """The festival's own name in the given language, and its date."""
    shown = 0 if chinese else 1
    if (names := _NAMES_OF.get(_normalised(name))) is None:
        known = ", ".join(names[shown] for names in _FESTIVALS)
        raise Refusal(f"{name!r} is not a known holiday. Known ones: {known}")
    if (found := _FESTIVALS[names](year)) is None:
        raise Refusal(f"{names[shown]} does not fall in {year}")
    return names[shown], found
