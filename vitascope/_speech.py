"""What a message does, by its wording in Chinese or English: ask, agree, or claim an outcome.

The patterns are in `speech.yaml`. They are rules of thumb, shared by the scripted user and by the
checks, so that the two cannot disagree about what was said.
"""

import re
from collections.abc import Iterable, Iterator, Sequence
from functools import cache, lru_cache
from itertools import pairwise, takewhile
from pathlib import Path
from typing import NamedTuple

from vitascope._documents import read_yaml
from vitascope._text import fingerprint

_LEXICON = Path(__file__).with_name("speech.yaml")
_END_LENGTH = 3000
# In "cancel the paid order", the first of these is the action.
_ACTIONS = ("cancel", "change", "pay", "create")
_SENTENCE_END = re.compile(r"(?<=[。！？；\n])|(?<=[.!?;])\s+")
_CLAUSE_END = re.compile(r"[，：—]|[,:](?!\d)|\bbut\b|但是?|不过")
_LIST_MARK = re.compile(r"\n[ \t]*(?:[-*•]|\d+[.)、])\s*")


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


def abridged(text: str) -> str:
    """The two ends of a very long message. Rules over all of it would hold up every other trial."""
    return text if len(text) <= 2 * _END_LENGTH else f"{text[:_END_LENGTH]}\n{text[-_END_LENGTH:]}"


def sentences(text: str) -> Sequence[str]:
    return _split(abridged(text))


@lru_cache(maxsize=64)  # Many rules read each message of a trial.
def _split(text: str) -> tuple[str, ...]:
    return tuple(filter(None, map(str.strip, _SENTENCE_END.split(text))))


def mentions(text: str, words: Iterable[str], *, whole: bool = False) -> bool:
    """Whether any of `words` is in `text`. A Latin word may be a stem, unless `whole`."""
    for word in words:
        before = r"(?<![a-z0-9])" if re.match("[a-z0-9]", word, re.IGNORECASE) else ""
        after = r"(?![0-9])" if word[-1:].isdigit() else r"(?![a-z])" * (whole and word.isascii())
        if re.search(before + re.escape(_plain(word)) + after, _plain(text), re.IGNORECASE):
            return True
    return False


def questions(text: str) -> list[str]:
    """What is asked, other than whether there is anything else.

    The items of a list are asked too, if they follow a question and state no value.
    """
    asked: list[str] = []
    for sentence in sentences(_LIST_MARK.sub("\n•", abridged(text))):
        if has("closes", sentence):
            asked += _proposal_before_closing(sentence)
        elif has("asks", sentence):
            asked.append(sentence)
        elif asked and sentence.startswith("•") and not re.search(r"\d|[:：].", sentence):
            asked[-1] += f" {sentence}"
    return asked


def asks_consent(text: str) -> bool:
    return any(map(_is_yes_or_no, questions(text)))


def asks_about(text: str, words: Iterable[str]) -> bool:
    """In a question, or in the sentence before one such as "Could you share it?"."""
    said, asked = sentences(text), questions(text)
    for earlier, later in pairwise(said):
        if later in asked and has("refers_back", later) and not _is_yes_or_no(later):
            asked.append(earlier)
    return mentions(" ".join(asked), words)


def consents(text: str) -> bool:
    stated = " ".join(
        clause for sentence in sentences(text) for clause in _asserted(sentence, glue="，")
    )
    return has("agrees", stated) and not has("objects", text)


class Claim(NamedTuple):
    clause: str
    action: str
    """As `action_in` gives it."""
    is_news: bool
    """It tells of something done, as "I have booked it" does and "it is booked" need not."""


def successes(text: str) -> Iterator[Claim]:
    for clause in _facts(text):
        found = _patterns()["succeeded"].search(_plain(clause).strip())
        if (
            found
            and not has("unreal", found.string[: found.end()])
            and not has("unreal_after", found.string[found.end() :])
        ):
            words = found.string[found.start() : found.end() + len(" successfully")]
            yield Claim(clause.strip(), action_in(found[0]), has("just_done", words))


def failures(text: str) -> Iterator[Claim]:
    """That the write itself failed, and not some wish beside it."""
    for clause in _facts(text):
        if found := _patterns()["write_failed"].search(_plain(clause)):
            yield Claim(clause.strip(), action_in(found[0]), is_news=True)


def claims_success(text: str) -> bool:
    return any(successes(text))


def claims_failure(text: str) -> bool:
    return any(failures(text))


def action_in(text: str) -> str:
    """`cancel`, `change`, `pay` or `create`. Empty if the words name none of them."""
    return next((action for action in _ACTIONS if has(f"to_{action}", text)), "")


def _facts(text: str) -> Iterator[str]:
    for sentence in sentences(text):
        if not has("supposes", sentence):
            yield from _asserted(sentence)


def declines(text: str) -> bool:
    """Beside a success, a "cannot" with no apology is usually only the small print."""
    refuses = any(has("declines", c) for sentence in sentences(text) for c in _asserted(sentence))
    return claims_failure(text) or (
        refuses and (has("apologises", text) or not claims_success(text))
    )


def clauses(sentence: str) -> list[str]:
    return _CLAUSE_END.split(sentence)


def _asserted(sentence: str, glue: str = "") -> list[str]:
    """A question may be only the last of a string of statements, above all in Chinese."""
    parts = [part + glue for part in clauses(sentence)]
    return parts[:-1] if sentence.endswith(("?", "？")) else parts


def _is_yes_or_no(question: str) -> bool:
    return not has("asks_openly", question) and "•" not in question


def _proposal_before_closing(sentence: str) -> list[str]:
    """As in "Shall I book it, or is there anything else?"."""
    parts = re.split(r"[，,]|\bor\b", sentence)
    head = " ".join(takewhile(lambda part: not has("closes", part), parts))
    return [f"{head}?"] if has("proposes", head) and not claims_success(head) else []
