"""Parsing and walking the JSON that a trajectory holds."""

import json
from collections.abc import Iterator
from typing import Any

from vitascope._io.documents import is_too_deep

_DEEPEST = 100


def parsed(text: str) -> Any:
    """Parse JSON. Return None if it is invalid or nested too deeply to walk."""
    try:
        document = json.loads(text)
    except (ValueError, RecursionError):
        return None
    may_be_deep = text.count("{") + text.count("[") > _DEEPEST
    return None if may_be_deep and is_too_deep(document, _DEEPEST) else document


def fields_of(document: Any, name: str = "") -> Iterator[tuple[str, Any]]:
    """Yield every plain value, with the name of the field that holds it or its list."""
    if isinstance(document, dict):
        for key, value in document.items():
            yield from fields_of(value, key)
    elif isinstance(document, list):
        for value in document:
            yield from fields_of(value, name)
    elif document is not None:
        yield name, document


def parsed_object(text: str) -> dict[str, Any]:
    document = parsed(text)
    return document if isinstance(document, dict) else {}
