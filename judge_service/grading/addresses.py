"""Whether two spellings name one address.

Coordinates cannot say: the geocoder gives an unknown address those of the most similar known one.
"""

import re
import unicodedata
from typing import NamedTuple

_LEAST_SHARED = 0.8
# A spelling may leave much out, but not so much that it names only a road or a city.
_LEAST_KEPT = 0.25
# What neighbours share: the province, the city and the district.
_REGION = re.compile(
    r"(?<=,)[^,\d]{0,30}\b(?:province|region|city|district|county|subdistrict) *(?=,|$)"
    r"|^(?:\w{2,7}?(?:省|自治区))?(?:\w{2,4}?市)?(?:\w{1,4}?(?<![小社园校])[区县市])?(?:\w{2,4}街道)?"
)
_DIRECTIONS = re.compile(r"\([^()]*\)")
# Chinese has no spaces, so each pair of characters stands for a word.
_TERM = re.compile(r"[^\W\d_\u3400-\u9fff]+|\d+|(?=([\u3400-\u9fff]{2}))")
# What tells one door from the next.
_LABEL = re.compile(
    r"\d+|(?<![a-z'’])(?:[a-z]|east|west|north|south)(?![a-z])|[东西南北](?=[区门路街])"
)
# The same numbers may stand in other places, as in "Unit 1, Building 3". The first form wins.
_NUMBERED = {
    "building": r"(?:building|bldg\.?) ?(?:no\.? ?)?(\d+)|no\.? ?(\d+) building"
    r"|(\d+)(?:号楼|[栋幢])",
    "unit": r"unit ?(\d+)|(\d+)单元",
    "room": r"(?:room|flat) ?(\d+)|(\d+)室",
    "floor": r"\bf(?:loor )?(\d+)|(\d+)(?:f\b|(?:st|nd|rd|th) floor|[层楼])",
    "number": r"\bno\.? ?(\d+)|(\d+)号",
}
# Words that are translated, shortened and left out freely.
_COMMON = frozenset(
    re.findall(
        r"\w+",
        "no of the and at in near road rd street st avenue ave lane ln building bldg room flat "
        "unit floor residential community complex compound area district city province "
        "intersection meters",
    )
)


class Address(NamedTuple):
    terms: frozenset[str]
    own_terms: frozenset[str]
    """Without those of its region."""
    labels: frozenset[str]
    numbers: frozenset[tuple[str, str]]

    @classmethod
    def of(cls, written: str) -> "Address":
        whole = unicodedata.normalize("NFKC", written).casefold().strip()
        text = _DIRECTIONS.sub("", whole).strip() or whole
        own = _REGION.sub("", text)
        return cls(
            _terms(text), _terms(own) or _terms(text), frozenset(_LABEL.findall(own)), _numbers(own)
        )

    def names(self, wanted: "Address") -> bool:
        """Whether this spells `wanted`. It may add or omit parts, but not contradict them."""
        kept = len(self.own_terms & wanted.own_terms)
        return (
            (self.labels <= wanted.labels or wanted.labels <= self.labels)
            and _same_numbers(self.numbers, wanted.numbers)
            and kept >= max(_LEAST_KEPT * len(wanted.own_terms), min(len(wanted.own_terms), 2))
            and _overlap(self.own_terms, wanted.own_terms)
            and _overlap(self.terms, wanted.terms)
        )

    def likeness(self, other: "Address") -> float:
        return len(self.terms & other.terms) / (len(self.terms | other.terms) or 1)

    def is_in(self, text: str) -> bool:
        found = self.own_terms & _terms(unicodedata.normalize("NFKC", text).casefold())
        return len(found) >= _LEAST_SHARED * len(self.own_terms)


def _terms(text: str) -> frozenset[str]:
    return frozenset(found[1] or found[0] for found in _TERM.finditer(text)) - _COMMON


def _numbers(text: str) -> frozenset[tuple[str, str]]:
    found: set[tuple[str, str]] = set()
    for part, form in _NUMBERED.items():
        found.update((part, "".join(groups)) for groups in re.findall(form, text))
        text = re.sub(form, ",", text)
    return frozenset(found)


def _same_numbers(first: frozenset[tuple[str, str]], second: frozenset[tuple[str, str]]) -> bool:
    """Whether every part that both addresses number, such as the floor, shares a number."""
    parts = {part for part, _ in first} & {part for part, _ in second}
    return parts == {part for part, _ in first & second}


def _overlap(first: frozenset[str], second: frozenset[str]) -> bool:
    return len(first & second) >= _LEAST_SHARED * min(len(first), len(second))
