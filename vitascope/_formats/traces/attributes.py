"""Lists that were flattened into attributes such as `PREFIX.0.role`."""

from collections import defaultdict
from typing import Any

from vitascope._formats.traces.spans import Span

# OpenInference names the type of each list item, as in `0.message.tool_calls.0.tool_call.id`.
_ITEM_TYPES = ("message", "message_content", "tool_call", "tool", "document")
_RENAMED = {"contents": "parts"}


def listed(span: Span, prefix: str) -> list[Any]:
    nested = _nested(_paths(span, prefix))
    return nested if isinstance(nested, list) else []


def has_gaps(span: Span, prefix: str) -> bool:
    """Whether a number is skipped. Some libraries count from 1."""
    numbers = {int(path[0]) for path, _ in _paths(span, prefix)}
    return bool(numbers) and not numbers.issuperset(range(1, min(max(numbers), len(numbers) + 2)))


def _paths(span: Span, prefix: str) -> list[tuple[list[str], Any]]:
    items = [
        ([part for part in key[len(prefix) + 1 :].split(".") if part not in _ITEM_TYPES], value)
        for key, value in span.attributes.items()
        if key.startswith(prefix + ".")
    ]
    return [(path, value) for path, value in items if path and path[0].isdecimal()]


def _nested(items: list[tuple[list[str], Any]]) -> Any:
    groups = defaultdict(list)
    for path, value in items:
        if not path:
            return value
        groups[path[0]].append((path[1:], value))
    if all(key.isdecimal() for key in groups):
        return [_nested(groups[key]) for key in sorted(groups, key=int)]
    return {_RENAMED.get(key, key): _nested(group) for key, group in groups.items()}
