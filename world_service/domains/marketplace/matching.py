"""Fuzzy matching with VitaBench's scorer and thresholds, so that searches rank as they do there."""

from collections.abc import Callable, Iterable
from typing import TypeVar

from rapidfuzz import fuzz
from rapidfuzz.utils import default_process

from vitascope.domain import Refusal

_T = TypeVar("_T")
MOST_RESULTS = 50
_LIKE_SCORE = 40


def similarity(query: str, text: str) -> float:
    return fuzz.partial_ratio(query, text, processor=default_process)


def best_match(query: str, texts: Iterable[str], least_score: int) -> str | None:
    """The first of the most similar texts, if it is similar enough."""
    best = max(texts, key=lambda text: similarity(query, text), default=None)
    return best if best is not None and round(similarity(query, best)) >= least_score else None


def keyword_search(keywords: list[str], items: Iterable[_T], text: Callable[[_T], str]) -> list[_T]:
    """The best matches first. Nothing is too poor a match, and ties keep their order."""
    if not keywords or not all(keyword.strip() for keyword in keywords):
        raise Refusal("give at least one keyword, and no blank ones")
    query = "".join(keywords)
    return sorted(items, key=lambda item: -similarity(query, text(item)))[:MOST_RESULTS]


def is_like(query: str, text: str) -> bool:
    """Whether the texts match loosely: 南京 is like 北京, as it is in VitaBench."""
    return round(fuzz.partial_ratio(query, text)) >= _LIKE_SCORE
