"""Parsing and walking the JSON that a trajectory holds."""

import json
from collections.abc import Iterable, Iterator
from typing import Any

_DEEPEST = 100


def parsed(text: str) -> Any:
    """Parse JSON. Return None if it is invalid or nested too deeply to walk."""
    try:
        document = json.loads(text)
    except (ValueError, RecursionError):
        return None
    level = [document] if text.count("{") + text.count("[") > _DEEPEST else []
    for _ in range(_DEEPEST):
        parts = (part.values() if isinstance(part, dict) else part for part in level if part)
        level = [
            child
            for part in parts
            if isinstance(part, Iterable)
            for child in part
            if isinstance(child, dict | list)
        ]
        if not level:
            return document
    return None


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
