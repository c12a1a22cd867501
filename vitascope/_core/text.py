"""Small conversions to text that every service needs."""

import hashlib
import json
from typing import Any

Json = dict[str, Any]
STOP_TOKEN = "###STOP###"
USER_STOP_TOKENS = (STOP_TOKEN, "###TRANSFER###", "###OUT-OF-SCOPE###")


def to_json(value: Any) -> str:
    return well_formed(json.dumps(value, ensure_ascii=False))


def well_formed(text: str) -> str:
    """Replace half a surrogate pair, which JSON can carry and protobuf cannot."""
    return text if text.isascii() else text.encode(errors="replace").decode()


def fingerprint(*parts: str | bytes) -> str:
    """A short hash that changes when any part does."""
    digest = hashlib.sha256()
    for part in parts:
        data = part.encode() if isinstance(part, str) else part
        digest.update(b"%d:%b" % (len(data), data))
    return digest.hexdigest()[:16]


def split_stop(text: str, tokens: tuple[str, ...] = (STOP_TOKEN,)) -> tuple[str, bool]:
    """A model's words without its stop tokens, and whether there were any."""
    words = text
    for token in tokens:
        words = words.replace(token, "")
    return words.strip(), words != text


def cut(text: str, limit: int) -> str:
    return text if len(text) <= limit else text[: limit - 3] + "..."


def shorten(text: str, limit: int) -> str:
    """One line of at most `limit` characters."""
    return cut(" ".join(text.split()), limit)
