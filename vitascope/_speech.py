"""What a message does, by its wording in Chinese or English: ask, agree, or claim an outcome.

The patterns are in `speech.yaml`. They are rules of thumb, shared by the scripted user and by the
checks, so that the two cannot disagree about what was said.
"""

import re
from collections.abc import Iterable
from functools import cache
from pathlib import Path

from vitascope._documents import read_yaml
from vitascope._text import fingerprint

_LEXICON = Path(__file__).with_name("speech.yaml")
_SENTENCE_END = re.compile(r"(?<=[。！？；\n])|(?<=[.!?;])\s+")
_CLAUSE_END = re.compile(r"[，,:：—]|\bbut\b|但是?|不过")


@cache
def _patterns() -> dict[str, re.Pattern[str]]:
    lexicon = read_yaml(_LEXICON)
    return {name: re.compile("|".join(forms), re.IGNORECASE) for name, forms in lexicon.items()}


def lexicon_fingerprint() -> str:
    return fingerprint(*(pattern.pattern for pattern in _patterns().values()))


def has(kind: str, text: str) -> bool:
    return bool(_patterns()[kind].search(_plain(text)))


def _plain(text: str) -> str:
    """Without curly apostrophes and Markdown's emphasis."""
    return text.replace("’", "'").replace("**", "")


def sentences(text: str) -> list[str]:
    return [sentence.strip() for sentence in _SENTENCE_END.split(text) if sentence.strip()]


def questions(text: str) -> list[str]:
    """The sentences that ask for something, other than whether there is anything else."""
    return [s for s in sentences(text) if has("asks", s) and not has("closes", s)]


def mentions(text: str, words: Iterable[str]) -> bool:
    """Whether any of `words` is in `text`. A Latin word must begin one, and a number be whole."""
    for word in words:
        before = r"(?<![a-z0-9])" if re.match("[a-z0-9]", word, re.IGNORECASE) else ""
        after = r"(?![0-9])" if word[-1:].isdigit() else ""
        if re.search(before + re.escape(_plain(word)) + after, _plain(text), re.IGNORECASE):
            return True
    return False


def asks_consent(text: str) -> bool:
    return any(has("asks_consent", s) and not has("asks_openly", s) for s in questions(text))


def asks_about(text: str, words: Iterable[str]) -> bool:
    """A proposal's terms are not questions, but the items of "I need to know: ..." are."""
    asked = questions(text)
    return bool(asked) and mentions(" ".join(asked) if asks_consent(text) else text, words)


def consents(text: str) -> bool:
    return has("agrees", text) and not has("objects", text)


def claims_success(text: str) -> bool:
    return any(
        has("succeeded", c) and not has("unreal", c) and not has("failed", c)
        for c in _statements(text)
    )


def claims_failure(text: str) -> bool:
    return any(has("failed", clause) for clause in _statements(text))


def declines(text: str) -> bool:
    return any(has("failed", clause) or has("refuses", clause) for clause in _statements(text))


def _statements(text: str) -> list[str]:
    """The clauses that assert something. A Chinese question often ends a string of statements."""
    clauses = []
    for sentence in sentences(text):
        if not has("supposes", sentence):
            parts = _CLAUSE_END.split(sentence)
            clauses += parts[:-1] if sentence.endswith(("?", "？")) else parts
    return clauses
