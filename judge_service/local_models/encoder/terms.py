"""The search terms by which a unit is matched with facts."""

import re
from collections.abc import Iterator
from functools import lru_cache
from itertools import pairwise
from typing import NamedTuple

_CAMEL = re.compile(r"(?<=[a-z])(?=[A-Z][a-z])|_")
_TWELVE_HOUR = re.compile(r"\b(1[0-2]|0?[1-9])(?::([0-5]\d))? ?([ap])(?:m\b|\.m\b\.?)", re.I)
_CLOCK = re.compile(r"(?<![\d:])([01]?\d|2[0-4]):([0-5]\d|0)(?![\d:])")
_WORD = re.compile(r"\d+(?:[.:]\d+)*|[一-鿿]+|[^\W\d_一-鿿]+")
_ENDING = re.compile(r"(?<=\w{3})(?:ations?|ing|ies|ed|es|ly|[sey])$")
_VOWELS = re.compile(r"(?<=\w{4})[aeiou]")
_STEM_LENGTH = 6
_EMPTY_WORDS = frozenset(
    """a about all also an and any are as at be been both but by can do does for from had has have
    he her his however i if in including into is it its me my no nor not of on one or other our out
    s she so some such t than that the their them there these they this those to us was we well
    were which while who will with would you your""".split()  # noqa: SIM905
)


class Word(NamedTuple):
    term: str
    start: int
    end: int


def spelt_out(key: str) -> str:
    return _CAMEL.sub(" ", key).lower()


def with_plain_times(text: str) -> str:
    """Rewrite times as 24-hour ones, since a small model does not know that 5 pm is 17:00."""

    def by_24_hours(time: re.Match[str]) -> str:
        return f"{int(time[1]) % 12 + 12 * (time[3].lower() == 'p')}:{time[2] or '00'}"

    text = _TWELVE_HOUR.sub(by_24_hours, text)
    return _CLOCK.sub(lambda time: f"{int(time[1]) % 24}:{time[2]:0<2}", text)


def words(text: str) -> list[Word]:
    """Return the words, without stop words. In Chinese, each pair of characters is one."""
    return [
        word for word in _words(text) if text[word.start : word.end].lower() not in _EMPTY_WORDS
    ]


def compounds(text: str) -> list[Word]:
    """Join neighbouring words, so that "take out" and "Wi-Fi" match "takeout" and "WiFi"."""
    return [
        Word(_stem(text[a.start : a.end] + text[b.start : b.end]), a.start, b.end)
        for a, b in pairwise(_words(text))
        if b.start - a.end == 1 and b.end - a.start <= 8 and (a.term + b.term).isalpha()
    ]


def terms(text: str) -> frozenset[str]:
    return frozenset(word.term for word in (*words(text), *compounds(text)))


@lru_cache(maxsize=4096)
def naming_terms(key: str) -> frozenset[str]:
    """Return the terms that name a field: its last word, and its last two run together."""
    ending = (word for word in (*words(key), *compounds(key)) if word.end == len(key))
    return frozenset(word.term for word in ending)


def _words(text: str) -> Iterator[Word]:
    for found in _WORD.finditer(text):
        if "一" <= found[0][0] <= "鿿":
            for start in range(found.start(), max(found.end() - 1, found.start() + 1)):
                end = min(start + 2, found.end())
                yield Word(text[start:end], start, end)
        else:
            yield Word(_stem(found[0]), *found.span())


def _stem(word: str) -> str:
    if word[0].isdigit():
        return word.rstrip("0").removesuffix(".") if "." in word else word
    return _VOWELS.sub("", _ENDING.sub("", word.lower()))[:_STEM_LENGTH]
