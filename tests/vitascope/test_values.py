from datetime import date, time

import pytest
from hypothesis import given
from hypothesis import strategies as st

from vitascope._language.values.items import Catalogue
from vitascope._language.values.spoken import values_in
from vitascope._language.values.telling import tells

TODAY = date(2026, 3, 11)
DIGITS = "零一二三四五六七八九"


@pytest.mark.parametrize(
    ("wanted", "right", "wrong"),
    [
        (
            "20:00",
            "at 8 pm|8:00 PM|晚上八点|20点|eight o'clock|8.00 p.m.",
            "8 am|20:30|上午八点|2000",
        ),
        (
            "19:30",
            "half past seven|half seven|7.30pm|晚上七点半|seven thirty",
            "7:30 am|晚上七点|19:300",
        ),
        ("4", "for 4|four of you|四位|4.0|$4", "14|40|4.5|B4|4 pm|fourteen|第四"),
        ("420", "420元|四百二|¥420.00|four hundred and twenty", "4200|四百零二|1,420"),
        ("1200", "1,200|一千二百元|twelve hundred", "1.200|120"),
        (
            "2026-03-12",
            "March 12|12th of March|3月12日|tomorrow|Thursday|明晚",
            "March 13|今天|Friday",
        ),
        ("4021", "#4021|PK-4021|4021g", "40210|4021.5"),
        ("$12", "12 dollars|it is 12", "12 minutes|12 people"),
        ("3 weeks", "three weeks|a 3-week loan", "3 days"),
        ("2026-05-20", "May 20|20 May 2026", "2027-05-20"),
        ("00:00", "midnight|晚上12点|12 am", "noon|中午12点|12 pm"),
        ("08:00", "tomorrow morning at 8:00|早晨8点", "this evening at 8:00"),
        ("19:50", "ten to eight in the evening", "ten past eight|10 to 12 people"),
        ("-5", "it is -5", "it is 5"),
        ("1", "one bag", "Which one?"),
        ("007", "code 007", "7|0070"),
        ("large print", "the Large Print one", "standard print"),
    ],
)
def test_a_value_is_told_however_it_is_spelled(wanted, right, wrong):
    assert [text for text in right.split("|") if not tells(text, wanted, TODAY)] == []
    assert [text for text in wrong.split("|") if tells(text, wanted, TODAY)] == []


def in_chinese(number):
    tens, units = divmod(number, 10)
    return (DIGITS[tens] * (tens > 1) + "十" * (tens > 0) + DIGITS[units] * (units > 0)) or "零"


clocks = st.builds(time, st.integers(18, 23), st.integers(0, 59))


@given(clocks, clocks)
def test_spellings_of_a_time_tell_that_time_and_no_other(clock, other):
    minutes = f"{in_chinese(clock.minute)}分" if clock.minute else ""
    for text in (
        f"{clock:%H:%M}",
        f"{clock:%I:%M %p}",
        f"晚上{in_chinese(clock.hour - 12)}点{minutes}",
    ):
        assert tells(text, f"{clock:%H:%M}", None), text
        assert tells(text, f"{other:%H:%M}", None) == (clock == other), text


@given(st.integers(1, 10**7), st.integers(1, 10**7))
def test_an_amount_tells_only_itself(amount, other):
    for text in (f"It is {amount}.", f"${amount:,}.00", f"共{amount}元"):
        assert tells(text, str(amount), None)
        assert tells(text, str(other), None) == (amount == other)


@given(st.text("0123456789:./-, 点半月日十百一两apm$"), st.dates())
def test_no_text_breaks_the_reading(text, today):
    assert all(value.meanings for value in values_in(text, today))


def test_an_item_is_referred_to_by_a_telling_part_of_its_name():
    products = [
        {"store_id": "", "product_id": "p1", "name": "Mushroom noodles"},
        {"store_id": "", "product_id": "p2", "name": "Chicken noodles"},
    ]
    shops = {"s1": {"name": "Tide Table", "products": products}, "s2": {"name": "铜锅涮肉坊"}}
    catalogue = Catalogue({"shops": shops})

    def referred(text):
        return {item.id for item in catalogue.referred_to_in(text)}

    assert referred("a table for the mushroom ones") == {"p1"}
    assert referred("Tide has chicken noodles") == {"s1", "p2"}
    assert referred("就订铜锅吧") == {"s2"}
