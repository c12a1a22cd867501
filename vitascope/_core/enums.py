"""The contracts' enums under the names that people type and read, such as `user_sim`."""

from typing import Any

from vitascope._core.errors import InputError, unknown_name


def label(enum: Any, value: int) -> str:
    """The name of `value` without its prefix. Empty for the unspecified value."""
    return str(enum.Name(value)).removeprefix(_prefix(enum)).lower() if value else ""


def parse(enum: Any, name: str) -> Any:
    values = {label(enum, value): value for value in enum.values() if value}
    if name not in values:
        what = _prefix(enum).replace("_", " ").strip().lower()
        raise InputError(unknown_name(what, name, values))
    return values[name]


def _prefix(enum: Any) -> str:
    return str(enum.Name(0)).removesuffix("UNSPECIFIED")
