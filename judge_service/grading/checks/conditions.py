"""Whether a value meets a condition. Money and times compare by meaning, lists in any order."""

from datetime import tzinfo
from itertools import product
from typing import Any

from judge_service.grading.pairing import misfits
from vitascope._core.patterns import matches
from vitascope._core.quantities import compare
from vitascope._tasks.checks import OPERATORS, Conditions


def unmet(conditions: Conditions, record: Any, zone: tzinfo | None) -> dict[str, Any]:
    """Return the fields that fail their conditions, with their values."""
    found = {path: value_at(record, path.split(".")) for path in conditions}
    return {at: value for at, value in found.items() if not meets(value, conditions[at], zone)}


def meets(value: Any, condition: Any, zone: tzinfo | None) -> bool:
    if isinstance(condition, dict):
        return all(
            _holds(name, value, operand, zone)
            if name in OPERATORS
            else not unmet({name: operand}, value, zone)
            for name, operand in condition.items()
        )
    if isinstance(condition, list):
        return isinstance(value, list) and _pair_off(value, condition, zone)
    if isinstance(value, list):  # One condition on several values holds for each of them.
        return bool(value) and all(meets(item, condition, zone) for item in value)
    if (order := compare(value, condition, zone)) is not None:
        return order == 0
    return type(value) is type(condition) and value == condition


def _holds(operator: str, value: Any, operand: Any, zone: tzinfo | None) -> bool:
    items = value if isinstance(value, list) else [value]
    if operator == "not":
        whole = isinstance(operand, list) or (isinstance(operand, dict) and "contains" in operand)
        return not any(meets(item, operand, zone) for item in ([value] if whole else items))
    if operator == "contains":
        if isinstance(value, str):
            return str(operand).casefold() in value.casefold()
        return isinstance(value, list) and any(meets(item, operand, zone) for item in value)
    if operator == "matches":
        plain = [item for item in items if isinstance(item, str | int | float)]
        return bool(items) and plain == items and all(matches(operand, str(item)) for item in plain)
    if operator == "one_of":
        return bool(items) and all(any(meets(i, option, zone) for option in operand) for i in items)
    allowed = (0, 1) if operator == "min" else (-1, 0)
    return bool(items) and all(compare(item, operand, zone) in allowed for item in items)


def _pair_off(values: list[Any], conditions: list[Any], zone: tzinfo | None) -> bool:
    """Whether each condition can be matched with a value of its own, and none is left over."""
    if len(values) != len(conditions):
        return False
    pairs = product(enumerate(conditions), enumerate(values))
    faults = {(c, v): not meets(value, condition, zone) for (c, condition), (v, value) in pairs}
    return not misfits([1] * len(conditions), [1] * len(values), faults)


def value_at(value: Any, path: list[str]) -> Any:
    """Follow a path of fields. A path through a list gives the list of its items' values."""
    if not path:
        return value
    if isinstance(value, list):
        return [value_at(item, path) for item in value]
    return value_at(value.get(path[0]), path[1:]) if isinstance(value, dict) else None
