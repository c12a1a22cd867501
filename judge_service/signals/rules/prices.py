"""The rule on prices that came from nowhere."""

import re
from collections.abc import Iterator
from itertools import product
from typing import NamedTuple

from judge_service.signals.context import RuleContext
from vitascope._language import speech
from vitascope.signals import Finding, NotApplicable, rule
from vitascope.v1.trajectory_pb2 import Step

_MOST_PRICES = 40
_MOST_TERMS = 12
_MOST_LINES = 3
_MOST_LISTED = 300
_MOST_DERIVED = 12
_MOST_JUDGED = 400
_MOST_PLACES = 1000
_NUMBER = r"(?<![\d.])(?:\d{1,3}(?:,\d{3}){1,3}|\d{1,9})(?:\.\d{1,20})?(?!\d)"
_UNIT = r"a head|a night|each\b|apiece|per \w+"
_PRICE = re.compile(
    rf"(?:[$¥￥€£]|\b(?:USD|CNY|RMB|EUR|GBP) ?|人均|单价|总价|售价|票价)[是为:： ]?({_NUMBER})"
    r"(?! ?(?:[%kKmM万千折]|[mb]illion))"
    rf"|(?<![:\d-])({_NUMBER}) ?(?=元|块|美元|yuan|dollars?|euros?|USD|CNY|RMB|a head|per person)"
    rf"|\b(?:costs?|comes? to|priced at|price is) ({_NUMBER})"
    r"(?=[.,;!]?(?:$| (?:in|and|each|per)\b))"
)
_IS_UNIT = re.compile(rf"人均|单价|每[人位份杯张晚]|(?:{_UNIT})|元/|一[位份杯张晚]", re.IGNORECASE)
_ROUGH = re.compile(
    r"(about|around|roughly|approx\w*\.?|nearly|almost|under|over|below|above|than|up to|within"
    r"|least|most|between|~|约|大概|近|不到|超过|低于|高于|至少|最多|\d ?[-–到至]) ?\W{0,3}$",
    re.IGNORECASE,
)
_ROUGH_AFTER = re.compile(r" ?(元|块)?(左右|上下|以[内下上]|多|[-–~到至] ?\W?\d|or so|ish|\+)")
_NO_QUOTE = re.compile(
    r"budget|example|e\.g|typical|usually|estimat|预算|比如|例如|一般|通常|估计", re.IGNORECASE
)
# Such figures take more arithmetic than a rule can check.
_WORKED_OUT = re.compile(
    r"average|\bapr\b|interest\b|instal+ment|(monthly|weekly) (re)?payment|convert"
    r"|exchange rate|平均|[日月年]均|月供|每期|利[息率]|汇率|折合|换算",
    re.IGNORECASE,
)
_RATE_TOOL = re.compile(r"\b(fx|forex|currency|exchange rates?|loan|mortgage)\b")
_SUBTRACTS = re.compile(
    r"differen|refund|\bmore\b|\bless\b|extra|addition|\bsav|cheaper|remain|balance|left|\bowe"
    r"|\bdue|\bnet\b|\boff\b|after|discount|charge|cover|credit|back|short|[差退省多少补减剩余贵抵]|便宜|优惠",
    re.IGNORECASE,
)
_MONEY_FIELD = re.compile(
    r"(?:price|amount|total|cost|fee|fare|balance|charge|due|tax|discount|deposit|refund|economy"
    rf"|business|[价费额])\w{{0,20}}[\"']?\s?[:：=]\s?[\"'$¥]?({_NUMBER})"
)
_SPELLED = {
    word: number
    for words in (
        ["two", "three", "four", "five", "six", "seven", "eight", "nine", "ten"],
        "两三四五六七八九十",
    )
    for number, word in enumerate(words, 2)
} | {"both": 2, "二": 2, "round": 2, "往返": 2}
_COUNT = re.compile(rf"(?<![\w.:$¥-])\d\d?(?![\d:月日点号元]|\.\d)|{'|'.join(_SPELLED)}", re.ASCII)
_LISTED_COUNT = re.compile(r"(?:quantity|count|cnts|size|nights|guests|gb\w*)\": ?\[?(\d\d?)\b")
_OPERANDS = re.compile(rf"({_NUMBER}) [-+] ({_NUMBER}) =")
_ALONE = re.compile(rf"(?<![a-z_\d]{{2}})(?<!\d[:-]){_NUMBER}(?![:-]\d|[a-z]\d)")
_RATE = re.compile(r"(\d\d?(?:\.\d)?) ?(%|折)")


class _Price(NamedTuple):
    cents: int
    written: str
    clause: str
    is_exact: bool


@rule(location="response", concern="factuality", title="Made-up price", chinese_title="编造了价格")
def ungrounded_price(context: RuleContext) -> Iterator[Finding]:
    """A quoted price is in no earlier message or result, and follows from none by arithmetic."""
    judged = derivations = 0
    for reply in context.replies if context.has_tools else ():
        prices = prices_in(reply.text) if context.sees_all_before(reply) else []
        known = context.known_before(reply) if prices else ""
        sources = [known, *(tool.description for tool in context.tools.values())] if prices else []
        unseen = [p for p in prices if p.is_exact and not any(_is_stated(p, s) for s in sources)]
        unseen = [] if unseen and _has_rates(context, reply) else unseen
        derivations += bool(unseen)
        if judged + len(prices) > _MOST_JUDGED or derivations > _MOST_DERIVED:
            break
        judged += len(prices)
        if unseen:
            unseen = _Sums(context, reply, known).unexplained(prices, unseen)
        if unseen:
            reason = f"the price {unseen[0].written} is in no earlier message or result"
            yield Finding(reply.index, unseen[0].clause, f"{reason}, and follows from none")
    if not judged:
        raise NotApplicable


def _has_rates(context: RuleContext, reply: Step) -> bool:
    return any(_RATE_TOOL.search(" ".join(call.words)) for call in context.calls_before(reply))


def prices_in(text: str) -> list[_Price]:
    prices = []
    for sentence in speech.sentences(text):
        for found in _PRICE.finditer(sentence):
            written = found[found.lastindex or 0]
            before, after = sentence[max(found.start() - 40, 0) : found.start()], found.end()
            rough = _ROUGH.search(before) or _ROUGH_AFTER.match(sentence, after)
            is_exact = not (rough or _NO_QUOTE.search(sentence) or _WORKED_OUT.search(sentence))
            clause = sentence[max(found.start() - 100, 0) : after + 60]
            prices.append(_Price(_cents(written), written, clause, is_exact))
            if len(prices) == _MOST_PRICES:
                return prices
    return prices


def _counts_in(text: str) -> set[int]:
    return {_SPELLED.get(word) or int(word) for word in _COUNT.findall(text.lower())} - {0}


def _cents(written: str) -> int:
    return round(float(written.replace(",", "")) * 100)


def _is_stated(price: _Price, known: str) -> bool:
    """Whether the price appears as it is, unrounded or in cents, outside dates, times and ids."""
    whole = price.cents // 100
    for stem in {str(whole), f"{whole:,}", str(whole - 1), str(price.cents)}:
        place = -1
        for _ in range(_MOST_PLACES):
            if (place := known.find(stem, place + 1)) < 0:
                break
            if found := _ALONE.match(known, place):
                gap = abs(_cents(found[0]) - price.cents)
                if gap <= (1 if "." in price.written else 50) or found[0] == str(price.cents):
                    return True
        else:
            return True  # Too common to tell.
    return not price.cents


class _Sums:
    """The amounts that simple arithmetic can make of a conversation's prices."""

    def __init__(self, context: RuleContext, reply: Step, known: str) -> None:
        turns = range(max(reply.turn - 20, 0), reply.turn + 1)
        talk = " ".join([*map(context.user_words, turns), speech.abridged(reply.text)]).lower()
        earlier = [step.text for step in context.agent_messages if step.index < reply.index][-3:]
        ordered = set(map(int, _LISTED_COUNT.findall(known)))
        self._counts = sorted((_counts_in(talk) | ordered | {1}) - {0})[:_MOST_TERMS]
        wishes = " ".join(map(context.user_words, turns[-3:]))
        self._wanted = sorted(_counts_in(wishes) - {1})[:_MOST_LINES]
        self._rates = {
            float(rate) / (100 if sign == "%" or float(rate) > 10 else 10)
            for rate, sign in _RATE.findall(known + talk)[-_MOST_TERMS:]
        }
        self._subtracts = bool(_SUBTRACTS.search(speech.abridged(reply.text)))
        self._told = [price.cents for text in earlier for price in prices_in(text)][::-1]
        working = _OPERANDS.findall(speech.abridged(reply.text))
        self._told[:0] = [_cents(number) for pair in working for number in pair]
        listed = _MONEY_FIELD.findall(known)
        listed += [found[found.lastindex or 0] for found in _PRICE.finditer(known)]
        self._listed = list(dict.fromkeys(map(_cents, reversed(listed))))[:_MOST_LISTED]
        self._rows = [
            list(map(_cents, _MONEY_FIELD.findall(call.step.text[:20_000].lower())))
            for call in context.calls_before(reply)[-_MOST_TERMS:]
        ]

    def unexplained(self, prices: list[_Price], unseen: list[_Price]) -> list[_Price]:
        """Return the prices that follow from no others. Each explained one may explain more."""
        while True:
            beside = [price.cents for price in prices if price not in unseen]
            left = [price for price in unseen if not self._explains(price, beside)]
            if len(left) in (0, len(unseen)):
                return left
            unseen = left

    def _explains(self, price: _Price, beside: list[int]) -> bool:
        cents, near = price.cents, list(dict.fromkeys(beside + self._told))[:_MOST_TERMS]
        every = {*near, *self._listed}
        if any(abs(cents * count - total) < count for total in every for count in self._counts):
            return True
        shares = {share for rate in self._rates for share in (rate, 1 - rate, 1 + rate)}
        if any(abs(other * share - cents) <= 1 for other in every for share in shares):
            return True
        place = price.clause.find(price.written)
        if _IS_UNIT.search(price.clause[max(place - 4, 0) : place + 18]) and not self._subtracts:
            return False
        # Each of several people may get the same thing, so a sum may be a multiple too.
        wholes = {cents // count for count in self._counts if cents % count == 0}
        signs = (1, -1) if self._subtracts else (1,)
        if any(w in every or any(w - s * p in every for p in every for s in signs) for w in wholes):
            return True
        # So many of one thing and one of another. Any count at all would explain nearly anything.
        multiples = [*product(self._counts, near), *product(_counts_in(price.clause), every)]
        if any(cents - count * other in every for count, other in multiples):
            return True
        pools = [near, *(row for row in self._rows if 1 < len(row) <= _MOST_TERMS)]
        baskets = (_baskets(self._wanted, pool) for pool in pools if len(self._wanted) > 1)
        if any(cents == total or cents - total in every for sums in baskets for total in sums):
            return True
        return any(not wholes.isdisjoint(_subset_sums(pool, signs)) for pool in pools) or any(
            cents - sign * other in every for other in _subset_sums(near, (1,)) for sign in signs
        )


def _baskets(counts: list[int], prices: list[int]) -> set[int]:
    """Return the totals of buying each of the user's counts at any of the prices."""
    sums = {0}
    for count in counts:
        sums |= {partial + count * price for partial in sums for price in prices}
    return sums


def _subset_sums(amounts: list[int], signs: tuple[int, ...]) -> set[int]:
    sums = {0}
    for amount in amounts[: _MOST_TERMS if len(signs) == 1 else 7]:
        sums |= {partial + sign * amount for partial in sums for sign in signs}
    return sums
