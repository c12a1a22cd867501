"""A run's tasks in groups, for `report --by`."""

from collections import defaultdict

from orchestrator.store import RunStore
from orchestrator.task_tools import complexity
from vitascope._core.errors import InputError, unknown_name
from vitascope._core.task_keys import TaskId, task_id

_UNTAGGED = "(no tag)"


async def group_tasks(stored: RunStore, by: str) -> dict[str, list[TaskId]]:
    if by == "tag":
        tagged: dict[str, list[TaskId]] = defaultdict(list)
        async for task in stored.tasks():
            for tag in set(task.tags) or [_UNTAGGED]:
                tagged[tag].append(task_id(task.key))
        return dict(sorted(tagged.items()))
    if by not in complexity.MEASURES:
        raise InputError(unknown_name("measure", by, ["tag", *complexity.MEASURES]))
    values = {}
    async for task in stored.tasks():
        if not task.HasField("world"):
            raise InputError(f"{by} is measured on a task's world, and imported logs have none")
        values[task_id(task.key)] = complexity.measure(task, await stored.setting(task.key))[by]
    return complexity.groups_by_value(values)
