"""From files and folders to the list of tasks that a command works on."""

from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import Any

from pydantic import ValidationError

from vitascope import _enums
from vitascope._errors import InputError, unknown_name, validation_message
from vitascope._files import read_json
from vitascope._tasks.vitabench import read_task
from vitascope.v1.orchestrator_pb2 import Task, TaskKey
from vitascope.v1.trajectory_pb2 import Language

_SUFFIXES = (".json", ".json.gz")


def load_tasks(paths: Sequence[Path]) -> list[Task]:
    tasks = [task for file in _task_files(paths) for task in tasks_in(read_json(file), str(file))]
    require_distinct(tasks)
    return tasks


def in_language(tasks: list[Task], language: Language.ValueType) -> list[Task]:
    """Of a task that comes in both languages, choose this one. Run any other task in it."""
    native = {(task.key.suite, task.key.id) for task in tasks if task.key.language == language}
    chosen = [
        task
        for task in tasks
        if task.key.language == language or (task.key.suite, task.key.id) not in native
    ]
    for task in chosen:
        task.key.language = task.world.language = language
    return chosen


def tasks_in(document: Any, origin: str) -> list[Task]:
    if isinstance(document, dict) and "simulations" in document:
        raise InputError(f"{origin}: this is a results file; `vitascope import` reads those")
    sources = [document] if isinstance(document, dict) else document
    if not isinstance(sources, list) or not sources:
        raise InputError(f"{origin}: expected a task or a list of tasks")
    tasks = []
    for index, source in enumerate(sources):
        try:
            tasks.append(read_task(source, origin))
        except ValueError as error:
            named = source.get("id") if isinstance(source, dict) else None
            cause = validation_message(error) if isinstance(error, ValidationError) else error
            raise InputError(f"{origin}: task {named or f'at index {index}'}: {cause}") from None
    return tasks


def require_distinct(tasks: Sequence[Task]) -> None:
    first_seen: dict[str, Task] = {}
    for task in tasks:
        name = describe_key(task.key)
        if (first := first_seen.setdefault(name, task)) is not task:
            raise InputError(f"{task.origin}: task {name} is also in {first.origin}")


def select_tasks(tasks: list[Task], ids: Sequence[str], first: int | None = None) -> list[Task]:
    """The tasks with these ids, in file order. As in VitaBench, `first` overrides the ids."""
    if first is not None:
        return tasks[:first]
    known = dict.fromkeys(task.key.id for task in tasks)
    for wanted in ids:
        if wanted not in known:
            raise InputError(unknown_name("task", wanted, known))
    return [task for task in tasks if not ids or task.key.id in ids]


def describe_key(key: TaskKey) -> str:
    return f"{key.id} ({key.suite}, {_enums.label(Language, key.language)})"


def _task_files(paths: Sequence[Path]) -> Iterator[Path]:
    for path in paths:
        if not path.is_dir():
            yield path
            continue
        found = [
            file
            for file in sorted(path.rglob("*"))
            if file.name.lower().endswith(_SUFFIXES)
            and not any(part.startswith(".") for part in file.relative_to(path).parts)
        ]
        if not found:
            raise InputError(f"{path}: this folder holds no task files")
        yield from found
