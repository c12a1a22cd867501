"""Validating records that other programs wrote."""

import json
from contextlib import suppress
from datetime import datetime
from typing import Annotated, Any

from pydantic import (
    BaseModel,
    BeforeValidator,
    ConfigDict,
    Field,
    ValidationError,
    WrapValidator,
    model_validator,
)
from pydantic.alias_generators import to_camel

from vitascope._core.dates import year_first
from vitascope._core.text import to_json, well_formed

Count = Annotated[int, Field(ge=0, lt=2**32)]


class Lenient(BaseModel):
    """A model that reads null as a field that was left out, and a number as its text."""

    model_config = ConfigDict(coerce_numbers_to_str=True, allow_inf_nan=False)

    @model_validator(mode="before")
    @classmethod
    def _without_nulls(cls, value: Any) -> Any:
        if not isinstance(value, dict):
            return value
        return {key: _tidy(key, item) for key, item in value.items() if item is not None}


class CamelCase(Lenient):
    """A lenient model whose keys may be in camel case or in snake case."""

    model_config = ConfigDict(alias_generator=to_camel, populate_by_name=True)


def _tidy(key: str, value: Any) -> Any:
    if isinstance(value, float) and key.endswith("id") and value.is_integer():
        return int(value)  # A data frame turns the id 7 into 7.0.
    return well_formed(value) if isinstance(value, str) else value


def _or_none(value: Any, validate: Any) -> Any:
    # A conversation is worth keeping even if such a side note cannot be read.
    try:
        return validate(value)
    except ValidationError:
        return None


def _plausible(time: datetime | None) -> datetime | None:
    return time if time and 1971 < time.year < 2200 else None


IfReadable = WrapValidator(_or_none)
Time = Annotated[
    datetime | None,
    BeforeValidator(year_first),
    WrapValidator(lambda value, validate: _plausible(_or_none(value, validate))),
]
Dollars = Annotated[Annotated[float, Field(ge=0)] | None, IfReadable]


def nanoseconds(time: datetime | None) -> int:
    """Nanoseconds since 1970, or 0 for None. A time with no offset is taken as local."""
    return round(time.timestamp() * 1e6) * 1000 if time else 0


def as_text(value: Any) -> str:
    return "" if value is None else well_formed(value) if isinstance(value, str) else to_json(value)


def parsed(value: Any) -> Any:
    """The list or object that a text holds as JSON, as in a table's column. Otherwise the value."""
    if isinstance(value, str) and value.lstrip().startswith(("[", "{")):
        with suppress(ValueError, RecursionError):
            return json.loads(value)
    return value


def inner(value: Any, *keys: str) -> Any:
    """The value at a path of keys, or None."""
    for key in keys:
        value = value.get(key) if isinstance(value, dict) else None
    return value
