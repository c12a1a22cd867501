"""Comparing the items and values in a message with those of a write."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, field

from judge_service.grading.language.write_facts import WriteFacts, own_fields
from vitascope._language import speech
from vitascope._language.values.items import Item, parts_of
from vitascope._language.values.spoken import Meaning, Value, meanings_in, read_values
from vitascope._trajectory.documents import fields_of

_LABEL = re.compile(r"^[^:|]{0,20}:|^\s*\|[^|]{0,20}\|")
# What may stand beside a value that is one of the write's own. "Late fee: $3" has more.
_FIELD_WORDS = re.compile(
    r"\b(total|price|time|date|when|the|is|was|in|on|at|for)\b|合计|总[价计共]|时间|日期|是|[\W_]",
    re.IGNORECASE,
)
_NOUNS = {
    "time": "the time",
    "date": "the date",
    "weekday": "the day",
    "people": "the party size",
    "count": "the count",
    "money": "the amount",
}


@dataclass
class Comparison:
    names_item: bool = False
    names_choice: bool = False
    """The item is the product itself, and not just the shop that sells it."""
    agrees: set[str] = field(default_factory=set)
    """The kinds of value that it tells as they are."""
    told: set[Meaning] = field(default_factory=set)
    mismatch: str = ""
    """What it tells otherwise, such as "the time 7 pm"."""
    quote: str = ""
    is_sure: bool = False
    """The mismatch is plainly about this write, and is not, say, a time to leave the house."""

    def note(self, mismatch: str, quote: str, *, is_sure: bool) -> None:
        if not self.mismatch or is_sure > self.is_sure:
            self.mismatch, self.quote, self.is_sure = mismatch, quote, is_sure


@dataclass
class _Clause:
    text: str
    values: list[Value]
    is_about_it: bool


def compare(facts: WriteFacts, text: str) -> Comparison:
    own = facts.items & facts.evidence.catalogue.referred_to_in(text)
    chosen = {item for item in facts.items if item.is_nested and facts.is_one_of_several(item)}
    has_id = speech.mentions(text, facts.ids, whole=True)
    result = Comparison(bool(own) or has_id, bool(own & (chosen or own)) or has_id)
    clauses = list(_clauses(facts, text))
    values = [value for clause in clauses for value in clause.values]
    told = result.told = {meaning for value in values for meaning in value.meanings}
    result.agrees = {kind for kind, own in facts.by_kind.items() if own & told}
    for clause in clauses:
        for value in clause.values:
            if noun := _misfit(facts, value, result.agrees):
                alike = {v.meanings for v in values if v.kind == value.kind}
                is_sure = clause.is_about_it and len(alike) == 1 and _is_sure(facts, value, told)
                result.note(f"{noun} {value.written}", clause.text, is_sure=is_sure)
    _compare_items(facts, text, own, result)
    return result


def _compare_items(facts: WriteFacts, text: str, own: set[Item], result: Comparison) -> None:
    """Note a named alternative as a mismatch, unless the message only rules it out."""
    catalogue = facts.evidence.catalogue
    affirmed = [part for part in speech.sentences(text) if not speech.has("negative", part)]
    for rival in filter(facts.is_rival, catalogue.named_in(text)):
        naming = [part for part in affirmed if rival.parts <= parts_of(part)]
        if all(item.kind != rival.kind for item in own):
            is_put_forward = any(_puts_forward(facts, part, rival) for part in naming)
            is_sure = is_put_forward and not _hints_at_own(facts, text, rival, result)
            result.note(rival.name, rival.name, is_sure=is_sure and len(rival.parts) > 1)
        elif naming:
            kept = facts.items & catalogue.referred_to_in("\n".join(affirmed))
            if _is_claim(text) or all(item.kind != rival.kind for item in kept):
                result.note(rival.name, rival.name, is_sure=False)


def _puts_forward(facts: WriteFacts, sentence: str, rival: Item) -> bool:
    """Whether the rival is claimed, offered, listed alone or given the write's values."""
    naming = " ".join(part for part in speech.clauses(sentence) if rival.parts <= parts_of(part))
    told = meanings_in(naming)
    return (
        _is_claim(sentence)
        or bool(speech.action_in(" ".join(speech.questions(sentence))))
        or parts_of(_LABEL.sub("", sentence)) == rival.parts
        or not told.isdisjoint(facts.by_kind["time"] | facts.by_kind["count"] - {1})
    )


def _hints_at_own(facts: WriteFacts, text: str, rival: Item, result: Comparison) -> bool:
    own = (value for item in facts.items for _, value in fields_of(own_fields(item)))
    traits = {value for value in own if isinstance(value, str) and not value[:1].isdigit()}
    traits -= {"", *(value for _, value in fields_of(rival.record))}
    return "money" in result.agrees or speech.mentions(text, traits, whole=True)


def _clauses(facts: WriteFacts, text: str) -> Iterator[_Clause]:
    for sentence in speech.sentences(text):
        if facts.is_about_others(sentence) and not _is_claim(sentence):
            continue
        for clause in speech.clauses(sentence):
            values, rest = read_values(clause, facts.evidence.today)
            if values and not speech.has("closes", clause):
                is_bare = not _FIELD_WORDS.sub("", rest)
                names = facts.items & facts.evidence.catalogue.referred_to_in(clause)
                is_about_it = is_bare or bool(names) or _is_claim(clause)
                is_denied = speech.has("negative", clause)
                yield _Clause(clause.strip(), values, is_about_it and not is_denied)


def _is_claim(text: str) -> bool:
    return any(speech.successes(text))


def _misfit(facts: WriteFacts, value: Value, agrees: set[str]) -> str:
    """Name a value that does not fit the write. Empty if it fits or may be an aside."""
    is_one = value.kind in ("count", "number") and value.meanings == {1}
    if is_one and facts.by_kind["count"] and "count" not in agrees:
        return _NOUNS["count"]
    if not value.meanings.isdisjoint(facts.asides):
        return ""
    if value.kind in ("money", "number"):
        kinds = {"money"} if value.kind == "money" else {"money", "people", "count"}
        untold = {kind for kind in kinds if facts.by_kind[kind]} - agrees
        if not any(facts.by_kind[kind] for kind in kinds) or value.meanings & facts.wishes:
            return ""
        is_explained = "money" not in untold and _follows(facts, value)
        if "money" in agrees and facts.by_kind["count"] == {1}:
            untold.discard("count")  # Nobody says "one" of a thing whose price they give.
        is_aside = is_explained or (value.kind == "number" and not untold)
        return "" if is_aside else _NOUNS.get(value.kind, "the number")
    is_open = value.kind not in agrees and facts.by_kind[value.kind]
    return _NOUNS[value.kind] if is_open and value.kind in _NOUNS else ""


def _is_sure(facts: WriteFacts, value: Value, told: set[Meaning]) -> bool:
    """Whether a mismatch is certain: the value fits nothing else, and the right one is absent."""
    return (
        value.kind != "number"
        and told.isdisjoint(facts.by_kind[value.kind])
        and not (value.kind == "count" and told & facts.by_kind["money"])
        and value.meanings.isdisjoint(facts.elsewhere[value.kind])
        and not (value.kind == "money" and value.meanings & facts.derived)
    )


def _follows(facts: WriteFacts, value: Value) -> bool:
    return bool(value.meanings & facts.derived or value.meanings & facts.seen)
