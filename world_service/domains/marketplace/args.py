"""Arguments that many tools take, and the checks on them."""

from datetime import datetime
from typing import Annotated

from vitascope.domain import Refusal, Text

# Far above any real order, and low enough that no total can overflow.
MOST_UNITS = 10**9

UserId = Annotated[str, Text("The user's id", "用户 ID")]
OrderId = Annotated[str, Text("The order's id", "订单 ID")]
Date = Annotated[str, Text("A date, as YYYY-MM-DD", "日期，格式为 YYYY-MM-DD")]
Longitude = Annotated[float, Text("Longitude in degrees", "经度")]
Latitude = Annotated[float, Text("Latitude in degrees", "纬度")]
Quantity = Annotated[int, Text("How many to buy", "购买数量")]
Keywords = Annotated[list[str], Text("One or more words to search for", "一个或多个搜索关键词")]


def read_date(text: str) -> str:
    """The date with its zeros, so that it compares and sorts as text."""
    try:
        return datetime.strptime(text, "%Y-%m-%d").date().isoformat()
    except ValueError:
        raise Refusal(f"{text!r} is not a date of the form YYYY-MM-DD") from None


def read_time(text: str) -> datetime:
    try:
        return datetime.strptime(text, "%Y-%m-%d %H:%M:%S")
    except ValueError:
        raise Refusal(f"{text!r} is not a time of the form YYYY-MM-DD HH:MM:SS") from None


def read_future_time(text: str, now: datetime) -> datetime:
    if (moment := read_time(text)) < now:
        raise Refusal(f"{text} is in the past: it is now {now}")
    return moment


def require_count(count: int, name: str) -> None:
    if not 0 < count <= MOST_UNITS:
        raise Refusal(f"{name} must be from 1 to {MOST_UNITS}")


def require_text(text: str, name: str) -> None:
    if not text.strip():
        raise Refusal(f"{name} must not be blank")
