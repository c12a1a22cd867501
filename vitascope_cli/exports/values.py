"""Values that more than one format writes."""

import json
from typing import Any

from vitascope.v1.trajectory_pb2 import ToolCall

_FORMULA_STARTS = ("=", "+", "-", "@", "\t", "\r")


def arguments_of(call: ToolCall) -> dict[str, Any] | str:
    """A call's arguments as an object, or as the agent's own text if they are not one."""
    try:
        arguments = json.loads(call.arguments_json or "{}")
        json.dumps(arguments, allow_nan=False)
    except (ValueError, RecursionError):
        return call.arguments_json
    return arguments if isinstance(arguments, dict) else call.arguments_json


def cell(value: Any) -> Any:
    """Text that a spreadsheet would run as a formula is marked as text."""
    return f"'{value}" if isinstance(value, str) and value.startswith(_FORMULA_STARTS) else value
