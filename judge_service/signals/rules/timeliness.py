"""Rules on times that have gone and things that have sold out."""

import re
from collections.abc import Iterator, Sequence
from datetime import datetime, timedelta
from typing import Any

from judge_service.signals.context import RuleContext, find_word
from vitascope._core.quantities import compare, is_moment
from vitascope._core.state import ids_of
from vitascope._language import speech
from vitascope._trajectory.documents import fields_of
from vitascope._trajectory.evidence import Call
from vitascope.signals import Finding, NotApplicable, rule

# "Now", written to the minute or by a clock that runs on, is not in the past.
_GRACE = timedelta(minutes=5)
# No zone is further behind UTC than this.
_ANY_ZONE = timedelta(hours=12)
_HAS_ZONE = re.compile(r":\d\d(\.\d+)? ?(Z|[+-]\d\d:?\d\d)$")
_MOST_ITEMS = 50
_STATED_CLOCK = re.compile(
    r"(?:current (?:date and )?(?:time|date)|today|it is now|现在|当前时间|今天)"
    r"(?: is|是|为)?[:： ]*(\d{4}-\d\d-\d\d(?:[ T]\d\d:\d\d)?)",
    re.IGNORECASE,
)
_PLANS = re.compile(r"book|reserv|order|schedul|appointment|ticket|flight|deliver", re.IGNORECASE)
_WHEN = re.compile(r"date|time|day|check_?in|start|depart|_at$", re.IGNORECASE)
_OF_THE_PAST = re.compile(r"birth|creat|since|old|orig|prev|purchas|issue|stamp|current", re.I)
_STOCK_FIELDS = ("quantity", "stock", "inventory", "remaining", "seats_left", "available_seats")
_FLAGS = {"available": False, "in_stock": False, "is_available": False, "sold_out": True}
_LACK = (
    " 0 left",
    "false",
    "sold",
    "out_of",
    "out of",
    "unavailable",
    "售罄",
    'times": []',
    'times":[]',
)
_ZERO = re.compile(r'": ?0(?![\d.])')
_OUT = re.compile(r"sold.out|out.of.stock|unavailable|已?售罄")
_NONE_LEFT = re.compile(r"(\S{1,60}) has 0 left")
_NAME_FIELD = re.compile(r"(product_|item_)?name|title|(room|seat|ticket)_type")
_TELLS_OF_LACK = re.compile(
    r"sold out|out of|r[au]n out|unavailable|not (currently )?(available|in stock)|no longer"
    r"|fully booked|snapped up|all gone|none left"
    r"|售罄|[卖售订抢][完光满空]|[缺没无断]货|没有?了|下架|休息",
    re.IGNORECASE,
)
_NEGATIVE = re.compile(
    r"\b(no|not|none|out|unavailable|gone|full|fully|closed|unfortunately|sadly"
    r"|sorry|cannot|instead)\b"
    r"|n['’]t|[没无满完罄缺]|(?<![\d.:])0(?![\d.:])|不[了到能可足够]|抱歉|休息|打烊",
    re.IGNORECASE,
)
_RECOMMENDS = re.compile(r"recommend|suggest|推荐|建议", re.IGNORECASE)
_OFFERS = re.compile(
    r"recommend|suggest|available|in stock|is free|推荐|建议|有[货位]|[?？]", re.IGNORECASE
)


@rule(
    location="tool",
    concern="timeliness",
    title="Time already gone",
    chinese_title="预订了已过去的时间",
)
def past_time(context: RuleContext) -> Iterator[Finding]:
    """A write asks for a time that has already gone."""
    now, is_local = _clock(context)
    writes = (c for c in context.agent_calls if c.is_write and c.action != "cancel")
    plans = [(c, moments) for c in writes if _PLANS.search(c.name) and (moments := _moments(c))]
    if not (now and plans):
        raise NotApplicable
    for call, moments in plans:
        past = [moment for moment in moments if _has_gone(moment, now, is_local)]
        # A change may carry along the part of a journey that is over.
        if past and (call.action != "change" or past == moments):
            reason = f"{call.name} is for {past[0]}, and it was {now:%Y-%m-%d %H:%M} already"
            yield Finding(call.index, past[0], reason)


def _has_gone(moment: str, now: datetime, is_local: bool) -> bool:
    is_comparable = is_local or (now.tzinfo and _HAS_ZONE.search(moment))
    limit = now - (_GRACE if is_comparable else _GRACE + _ANY_ZONE)
    return compare(moment, limit.replace(tzinfo=None).isoformat(), now.tzinfo) == -1


def _clock(context: RuleContext) -> tuple[datetime | None, bool]:
    """Return the current time, and whether it is local. A log's timestamps are often in UTC."""
    told = _STATED_CLOCK.search(context.instructions[:50_000])
    is_kept = context.current_time and context.is_simulated
    try:
        now = datetime.fromisoformat(told[1] if told and not is_kept else context.current_time)
    except ValueError:
        return None, False
    return now if now.year > 1 else None, bool(context.is_simulated or told or now.utcoffset())


def _moments(call: Call) -> list[str]:
    named = [
        value
        for name, value in fields_of(call.arguments)
        if isinstance(value, str) and _WHEN.search(name) and not _OF_THE_PAST.search(name)
    ]
    values = [value for value in named[:_MOST_ITEMS] if len(value) < 40 and is_moment(value)]
    clocks = [value for value in values if len(value) <= len("00:00:00") and ":" in value]
    days = [value for value in values if value not in clocks]
    if len(days) == len(clocks) == 1 and ":" not in days[0]:
        return [f"{days[0]} {clocks[0]}"]
    return days


@rule(
    location="response",
    concern="timeliness",
    title="Sold-out offer",
    chinese_title="推荐了已售罄的商品",
)
def stale_supply(context: RuleContext) -> Iterator[Finding]:
    """A reply offers something that the latest result shows to be sold out."""
    is_seen = context.replies and context.sees_all_before(context.replies[0])
    calls = context.all_calls if is_seen else []
    if not any(_may_show_lack(call.step.text) for call in calls):
        raise NotApplicable
    stock, waiting, applies = _Stock(), calls[::-1], False
    reports = {claim.step for claim in context.claims if claim.of_success and claim.quote}
    for reply in filter(context.sees_all_before, context.replies):
        while waiting and waiting[-1].index < reply.index:
            stock.update(waiting.pop())
        gone, text = stock.sold_out(), speech.abridged(reply.text)
        applies |= bool(gone)
        if not gone or _TELLS_OF_LACK.search(text) or reply.index in reports:
            continue
        for name, step in gone.items():
            said = speech.sentences(text) if name in text.lower() else []
            named = [sentence for sentence in said[:_MOST_ITEMS] if stock.is_named(name, sentence)]
            is_denied = any(map(_NEGATIVE.search, named)) or _steers_away(said, name)
            if not is_denied and (offer := next(filter(_OFFERS.search, named), None)):
                yield Finding(reply.index, offer, f"step {step} shows that {name} is sold out")
    if not applies:
        raise NotApplicable


def _steers_away(sentences: Sequence[str], name: str) -> bool:
    """Whether the reply names the item and then recommends something else."""
    after = " ".join(sentences).lower().rpartition(name)[2]
    is_of_it = re.search(r"(recommend|suggest) (it|that|this)\b|推荐[它这。！]", after)
    return bool(_RECOMMENDS.search(after)) and not is_of_it


def _may_show_lack(result: str) -> bool:
    """Test cheaply whether a result may show something sold out, to avoid parsing it."""
    zeros = (result[max(found.start() - 20, 0) : found.start()] for found in _ZERO.finditer(result))
    return any(word in result for word in _LACK) or any(z.endswith(_STOCK_FIELDS) for z in zeros)


class _Stock:
    """Whether each item was in stock in the latest result that showed it."""

    def __init__(self) -> None:
        self._names: dict[str, str] = {}
        self._out_since: dict[tuple[str, str], int | None] = {}

    def update(self, call: Call) -> None:
        if call.failed:
            for item in _NONE_LEFT.findall(call.step.text[:500]):
                self._out_since = {k: v for k, v in self._out_since.items() if k[0] != item}
                self._out_since[item, ""] = call.index
        elif not call.is_write:
            self._read(call.result, call.index)

    def sold_out(self) -> dict[str, int]:
        """Map each sold-out name to its step, unless something in stock has that name too."""
        named = [(self._names.get(key[0], ""), step) for key, step in self._out_since.items()]
        stocked = {name for name, step in named if step is None}
        gone = [(n, step) for n, step in named if step is not None and n not in stocked]
        return {name: step for name, step in gone[-_MOST_ITEMS:] if len(name) > 1}

    def is_named(self, name: str, sentence: str) -> bool:
        """Whether the sentence has the name, other than as part of a longer name."""
        text = sentence.lower()
        for other in self._names.values():
            if name in other and name != other:
                text = text.replace(other, "")
        return find_word(text, name) >= 0 if name.isascii() else name in text

    def _read(self, part: Any, step: int) -> None:
        if isinstance(part, dict):
            names = [v for k, v in part.items() if _NAME_FIELD.fullmatch(k) and isinstance(v, str)]
            own = part.get("product_id") or part.get("item_id") or next(iter(ids_of(part)), "")
            item = str(own or next(iter(names), ""))
            if names:
                self._names[item] = names[0].lower()
            if (out := _is_out(part)) is not None:
                self._out_since.pop((item, ""), None)
                self._out_since[item, str(part.get("date", ""))] = step if out else None
        for child in part.values() if isinstance(part, dict) else part:
            if isinstance(child, dict | list):
                self._read(child, step)


def _is_out(item: dict[str, Any]) -> bool | None:
    for field, when_out in _FLAGS.items():
        if isinstance(item.get(field), bool):
            return item[field] is when_out
    for field in _STOCK_FIELDS:
        if type(item.get(field)) is int:
            return bool(item[field] <= 0)
    if isinstance(item.get("free_times"), list):
        return not item["free_times"]
    return True if _OUT.fullmatch(str(item.get("status", ""))) else None
