"""Where a value plainly breaks a JSON Schema.

A log's schemas are not trusted, so a full validator will not do: it would follow remote references,
run the schema's own patterns, and take exponential time over nested alternatives.
"""

from typing import Any

from vitascope._core.text import shorten, to_json

_MOST_CHECKS = 2000
_DEEPEST = 30
_TYPES: dict[str, type | tuple[type, ...]] = {
    "string": str,
    "boolean": bool,
    "object": dict,
    "array": list,
    "null": type(None),
    "number": (int, float),
    "integer": int,
}


class Schema:
    def __init__(self, root: Any) -> None:
        self._root = root
        self._checks_left = _MOST_CHECKS

    def misfit(self, value: Any) -> str:
        """Empty if it fits, or if that cannot be told."""
        return self._misfit(value, self._root, "", 0)

    def _misfit(self, value: Any, schema: Any, place: str, depth: int) -> str:
        self._checks_left -= 1
        if not isinstance(schema, dict) or self._checks_left < 0 or depth > _DEEPEST:
            return ""
        if "$ref" in schema:
            return self._misfit(value, self._target(schema["$ref"]), place, depth + 1)
        if options := _listed(schema, "anyOf") or _listed(schema, "oneOf"):
            misfits = (self._misfit(value, option, place, depth + 1) for option in options)
            first = next(misfits)
            if first and all(misfits):
                return first
        if misfit := _own_misfit(value, schema, place):
            return misfit
        parts: list[tuple[Any, Any, str]] = []
        if isinstance(value, dict):
            known, required = _properties(schema), _listed(schema, "required")
            parts = [
                (item, known.get(name), f"{place}.{name}".lstrip("."))
                for name, item in value.items()
                if item is not None or name in required  # Null is how many leave an option out.
            ]
        elif isinstance(value, list) and "prefixItems" not in schema:
            parts = [(item, schema.get("items"), f"{place}[{n}]") for n, item in enumerate(value)]
        self._checks_left -= len(parts)
        return next(filter(None, (self._misfit(*part, depth + 1) for part in parts)), "")

    def _target(self, reference: Any) -> Any:
        if not (isinstance(reference, str) and reference.startswith("#/")):
            return None
        target = self._root
        for name in reference.split("/", _DEEPEST)[1:]:
            target = target.get(name) if isinstance(target, dict) else None
        return target


def _own_misfit(value: Any, schema: dict[str, Any], place: str) -> str:
    name = place or "the arguments"
    types = _listed(schema, "type") or [schema.get("type")]
    if not any(_is_of_type(value, kind) for kind in types):
        return f"{name} must be of the type {' or '.join(types)}"
    if (allowed := _listed(schema, "enum")) and value not in allowed:
        return f"{name} must be one of {shorten(to_json(allowed[:20]), 80)}"
    if isinstance(value, dict):
        for field in _listed(schema, "required"):
            if isinstance(field, str) and field not in value:
                return f"{f'{place}.{field}'.lstrip('.')} is missing"
        if schema.get("additionalProperties") is False and "patternProperties" not in schema:
            for field in sorted(value.keys() - _properties(schema).keys()):
                return f"there is no argument {f'{place}.{field}'.lstrip('.')}"
    low, high = schema.get("minimum"), schema.get("maximum")
    if _is_of_type(value, "number"):
        if _is_of_type(low, "number") and value < low:
            return f"{name} must be at least {low}"
        if _is_of_type(high, "number") and value > high:
            return f"{name} must be at most {high}"
    return ""


def _is_of_type(value: Any, kind: Any) -> bool:
    if not isinstance(kind, str) or kind not in _TYPES:
        return True
    if isinstance(value, bool):
        return kind == "boolean"
    is_whole = kind == "integer" and isinstance(value, float) and value.is_integer()
    return is_whole or isinstance(value, _TYPES[kind])


def _listed(schema: dict[str, Any], keyword: str) -> list[Any]:
    items = schema.get(keyword)
    return items if isinstance(items, list) and len(items) <= _MOST_CHECKS else []


def _properties(schema: dict[str, Any]) -> dict[str, Any]:
    properties = schema.get("properties")
    return properties if isinstance(properties, dict) else {}
