"""A logged object that knows which of its keys have been read."""

import re
from collections.abc import Mapping
from functools import lru_cache
from typing import Any

from vitascope._core.text import shorten, well_formed

_WORD_BREAK = re.compile(r"(?<=[a-z0-9])(?=[A-Z])|[-.]")
# What programs note beside a message, and nobody said.
_BOOKKEEPING = re.compile(
    r"(.*_)?(ids?|at|time|signatures?|metadata|meta|options|logprobs|annotations|citations"
    r"|reason|safety_checks|filter_results)|cache_control|caller|extras|extra_content|metrics"
    r"|provider_specific_fields|provider_data|encrypted_content|raw_data|artifact"
    r"|prompt_cache_breakpoint|container|phase"
)
_LONGEST_NAME = 40
_BLANK: tuple[Any, ...] = ("", [], {})


@lru_cache(maxsize=4096)
def snake_case(name: str) -> str:
    return _WORD_BREAK.sub("_", name).lower()


def quoted(name: object) -> str:
    return repr(shorten(well_formed(str(name)), _LONGEST_NAME))


class Fields:
    """An object's fields, with keys in snake case and without nulls."""

    def __init__(self, value: Mapping[str, Any]) -> None:
        self.left = {snake_case(key): item for key, item in value.items() if item is not None}

    def take(self, *spellings: str) -> Any:
        """Remove and return the first that holds something, or else a blank one, or else None."""
        found = None
        for key in spellings:
            if key in self.left:
                found = self.left.pop(key)
                if found not in _BLANK:
                    break
        return found

    def take_all(self, *keys: str) -> list[Any]:
        return [value for key in keys if key in self.left and (value := self.left.pop(key))]

    def lift(self, *spellings: str) -> str:
        """Make the fields of an inner object its own. Returns the key that held them."""
        for key in spellings:
            if isinstance(self.left.get(key), dict):
                self.left |= Fields(self.left.pop(key)).left
                return key
        return ""

    def unread(self, *, labels_too: bool = False) -> list[str]:
        """The keys that were not taken and hold prose or data, as opposed to a label or a count."""
        return [
            key
            for key, value in self.left.items()
            if _holds_content(value, labels_too) and not _BOOKKEEPING.fullmatch(key)
        ]


def _holds_content(value: Any, labels_too: bool) -> bool:
    if isinstance(value, str):
        return bool(value) and (labels_too or " " in value or "{" in value or not value.isascii())
    if isinstance(value, dict):
        return any(item is not None and item not in _BLANK for item in value.values())
    return isinstance(value, list) and bool(value)
