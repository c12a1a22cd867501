"""Values that more than one format writes."""

from typing import Any

from vitascope._core.steps import parsed_arguments
from vitascope.v1.trajectory_pb2 import ToolCall

_FORMULA_STARTS = ("=", "+", "-", "@", "\t", "\r")


def arguments_of(call: ToolCall) -> dict[str, Any] | str:
    """A call's arguments as an object, or as the agent's own text if they are not one."""
    arguments = parsed_arguments(call.arguments_json)
    return call.arguments_json if arguments is None else arguments


def cell(value: Any) -> Any:
    """Mark text that a spreadsheet would run as a formula as text."""
    return f"'{value}" if isinstance(value, str) and value.startswith(_FORMULA_STARTS) else value
