"""Saying where in its file a task's mistake is."""

import re
from collections.abc import Mapping

from vitascope._core.errors import InputError, TaskError
from vitascope.v1.orchestrator_pb2 import Task

_LAST_PART = re.compile(r"(^|[.\[])[^.\[]*\Z")


def located(task: Task, error: TaskError) -> InputError:
    return at_line(task.origin, task.key.id, task.lines, error)


def at_line(origin: str, task_name: str, lines: Mapping[str, int], error: TaskError) -> InputError:
    """With the line of the nearest enclosing place that the file has."""
    where = error.place
    # A lone check is read as a list of one, which its file does not show.
    if (lone := re.match(r"(.*\.check)\[0\]", where)) and lone[0] not in lines:
        where = lone[1] + where[lone.end() :]
    enclosing = where
    while enclosing and enclosing not in lines:
        enclosing = _LAST_PART.sub("", enclosing, count=1)
    line = f":{lines[enclosing]}" if enclosing in lines else ""
    return InputError(f"{origin}{line}: task {task_name}: {TaskError(where, error.cause)}")
