"""Checking a call's arguments against the plain keywords of its tool's JSON Schema.

A log's schemas are not trusted. Their patterns are never run, remote references are never
followed, malformed keywords are skipped, and the work for one call is limited.
"""

import json
from collections.abc import Iterator
from contextlib import suppress
from contextvars import ContextVar
from functools import lru_cache
from typing import Any

from jsonschema import Draft202012Validator, ValidationError, validators
from referencing import Registry

from vitascope._core.errors import place
from vitascope._core.text import shorten, to_json
from vitascope._trajectory.documents import parsed_object

_MOST_CHECKS = 4000
_MOST_CHARACTERS = 20_000_000  # Each error that jsonschema makes quotes the value.
# In the order of checking, each with the type that its value must have.
_KEYWORDS: dict[str, Any] = {
    "anyOf": list,
    "oneOf": list,
    "type": str | list,
    "enum": list,
    "required": list,
    "additionalProperties": bool,
    "minimum": int | float,
    "maximum": int | float,
    "properties": dict,
    "items": dict,
}
_budget: ContextVar[int] = ContextVar("budget")


def violation(schema_json: str, arguments: dict[str, Any], size: int) -> str:
    """Say how `size` characters of arguments break the schema. Empty if they may fit."""
    _budget.set(min(_MOST_CHECKS, _MOST_CHARACTERS // size))
    errors = _validator(schema_json).iter_errors(arguments)
    return next(filter(None, map(_describe, errors)), "")


def _keywords(schema: Any) -> list[tuple[str, Any]]:
    if not isinstance(schema, dict):
        return []
    if "$ref" in schema:
        return [("$ref", schema["$ref"])] * str(schema["$ref"]).startswith("#/")
    return [
        (name, value)
        for name, kind in _KEYWORDS.items()
        if isinstance(value := schema.get(name), kind) and value != []
    ]


def _lenient(keyword: str) -> Any:
    check = Draft202012Validator.VALIDATORS["anyOf" if keyword == "oneOf" else keyword]

    def run(validator: Any, value: Any, instance: Any, schema: Any) -> Iterator[ValidationError]:
        if keyword == "additionalProperties" and "patternProperties" in schema:
            return  # jsonschema would run the patterns.
        if keyword == "properties" and isinstance(instance, dict):
            # Many callers pass null to leave an option out.
            required = dict(_keywords(schema)).get("required", ())
            given = (key for key, item in instance.items() if item is not None or key in required)
            value = {name: value[name] for name in given if name in value}
        work = len(instance) if keyword == "items" and isinstance(instance, list) else 1
        _budget.set(_budget.get() - work - (len(value) // 20 if isinstance(value, list) else 0))
        if _budget.get() >= 0:
            with suppress(Exception):  # A malformed keyword can raise nearly anything.
                yield from check(validator, value, instance, schema)

    return run


_Validator = validators.create(
    meta_schema={},
    validators={keyword: _lenient(keyword) for keyword in ("$ref", *_KEYWORDS)},
    type_checker=Draft202012Validator.TYPE_CHECKER,
    applicable_validators=_keywords,
)


@lru_cache(maxsize=256)
def _validator(schema_json: str) -> Any:
    # `$schema` would make jsonschema switch to that draft's full validator.
    schema = json.loads(
        json.dumps(parsed_object(schema_json)),
        object_hook=lambda part: {k: v for k, v in part.items() if k != "$schema"},
    )
    return _Validator(schema, registry=Registry())


def _describe(error: ValidationError) -> str:
    if error.context:
        return _describe(error.context[0])
    path = list(error.absolute_path)
    name = place(path) or "the arguments"
    value: Any = error.validator_value
    given: Any = error.instance
    schema: Any = error.schema
    match error.validator:
        case "type":
            types = " or ".join(map(str, value)) if isinstance(value, list) else value
            return f"{name} must be of the type {types}"
        case "enum":
            return f"{name} must be one of {shorten(to_json(value[:20]), 80)}"
        case "required":
            missing = next(field for field in value if field not in given)
            return f"{place([*path, str(missing)])} is missing"
        case "additionalProperties":
            known = dict(_keywords(schema)).get("properties", {})
            extra = min(given.keys() - known.keys(), default="")
            return f"there is no argument {place([*path, extra])}"
        case "minimum" | "maximum":
            return f"{name} must be at {'least' if given < value else 'most'} {value}"
    return ""
