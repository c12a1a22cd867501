"""Decimals that remember their spelling, since `1.10` may turn out to be an id and not 1.1."""

from typing import Any

from vitascope._core.text import to_json


class WrittenNumber(float):
    """A float whose `str` is its spelling, which pydantic uses where text is expected."""

    def __init__(self, spelling: str) -> None:
        self._spelling = spelling

    def __str__(self) -> str:
        return self._spelling


def to_json_as_written(value: Any) -> str:
    """JSON with each number as it was spelt. Read it back with `parse_float=WrittenNumber`."""
    if isinstance(value, dict):
        pairs = (f"{to_json(key)}: {to_json_as_written(item)}" for key, item in value.items())
        return f"{{{', '.join(pairs)}}}"
    if isinstance(value, list):
        return f"[{', '.join(map(to_json_as_written, value))}]"
    return str(value) if isinstance(value, WrittenNumber) else to_json(value)
