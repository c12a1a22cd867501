"""Whether the tools, collections and fields that a task's checks name exist in its world."""

import json
from typing import Any

from vitascope._errors import TaskError, unknown_name
from vitascope._quantities import is_ordered
from vitascope._shapes import Shape
from vitascope._state import records_of
from vitascope._tasks.checks import OPERATORS, Check, Conditions
from vitascope.v1.orchestrator_pb2 import Task
from vitascope.v1.world_pb2 import DescribeWorldResponse


def require_known_names(task: Task, world: DescribeWorldResponse) -> None:
    """A check on something that does not exist would fail, or hold, whatever the agent did."""
    if not task.world.authored:
        return
    names = _Names(world)
    for criterion in task.criteria.rubric:
        for position, text in enumerate(criterion.checks_json):
            names.check(Check.model_validate_json(text), f"{criterion.place}.check[{position}]")
    for position, step in enumerate(task.solution):
        if step.HasField("call"):
            names.arguments(
                step.call.tool,
                dict.fromkeys(json.loads(step.call.arguments_json)),
                f"solution[{position}]",
                f"solution[{position}].{step.call.tool}",
            )


class _Names:
    def __init__(self, world: DescribeWorldResponse) -> None:
        self._state = Shape.of(json.loads(world.state_schema_json))
        self._first = json.loads(world.setting.state_json)
        self._tools = {tool.name: tool for tool in world.setting.tools}

    def check(self, check: Check, at: str) -> None:
        if records := check.state:
            part = self._collection(records.collection, f"{at}.state.collection")
            shape = part.member() if part.member().options else part
            _fields(records.where, shape, f"{at}.state.where")
            _fields(records.each, shape, f"{at}.state.each")
            _fields(records.sum, shape, f"{at}.state.sum")
        for position, entry in enumerate(check.nothing_changed_except or ()):
            self._records(entry, f"{at}.nothing_changed_except[{position}]")
        for position, tool in enumerate(check.in_order or ()):
            self._tool(tool, f"{at}.in_order[{position}]")
        for key, calls in (("called", check.called), ("never_called", check.never_called)):
            if calls:
                self.arguments(calls.tool, calls.arguments, f"{at}.{key}", f"{at}.{key}.arguments")
        for key, rule in (
            ("asked_before", check.asked_before),
            ("confirmed_before", check.confirmed_before),
        ):
            if rule:
                self._tool(rule.tool, f"{at}.{key}")

    def arguments(self, tool: str, conditions: Conditions, tool_at: str, arguments_at: str) -> None:
        self._tool(tool, tool_at)
        _fields(conditions, Shape.of(json.loads(self._tools[tool].parameters_json)), arguments_at)

    def _tool(self, name: str, at: str) -> None:
        if name not in self._tools:
            raise TaskError(at, unknown_name("tool", name, self._tools))

    def _collection(self, name: str, at: str) -> Shape:
        if name not in self._state.names:
            raise TaskError(at, unknown_name("collection", name, self._state.names))
        return self._state.field(name)

    def _records(self, entry: str, at: str) -> None:
        collection, _, record = entry.removeprefix("new ").partition(".")
        self._collection(collection, at)
        if record and record not in (known := records_of(self._first[collection])):
            raise TaskError(at, unknown_name("id", record, known))


def _fields(conditions: Conditions, shape: Shape, at: str, also: tuple[str, ...] = ()) -> None:
    for path, condition in conditions.items():
        field = shape
        for name in path.split("."):
            holder = field if field.names or not field.member().names else field.member()
            if name not in holder.names and not (holder.free or holder.member().free):
                raise TaskError(f"{at}.{path}", unknown_name("field", name, [*holder.names, *also]))
            field = holder.field(name) if name in holder.names else Shape.of({})
        _condition(condition, field, f"{at}.{path}")


def _condition(condition: Any, shape: Shape, at: str) -> None:
    if isinstance(condition, list):
        for position, item in enumerate(condition):
            _condition(
                item, shape.member() if shape.member().options else shape, f"{at}[{position}]"
            )
    elif isinstance(condition, dict):
        _fields({k: v for k, v in condition.items() if k not in OPERATORS}, shape, at, OPERATORS)
        for operator in condition.keys() & OPERATORS:
            terms = condition[operator]
            if operator in ("min", "max") and not is_ordered(terms):
                raise TaskError(
                    f"{at}.{operator}", "expected a number, an amount, a date or a time"
                )
            if operator == "one_of" and not isinstance(terms, list):
                raise TaskError(f"{at}.{operator}", "expected a list")
            if operator not in ("min", "max") and not (
                operator == "contains" and isinstance(terms, str)
            ):
                _condition(terms, shape, f"{at}.{operator}")
    elif condition is not None and shape.choices and condition not in shape.choices:
        raise TaskError(at, unknown_name("value", str(condition), map(str, shape.choices)))
