"""The trials of a task that replays imported conversations."""

from vitascope.v1.orchestrator_pb2 import LoggedTrial, Task


def log_of(task: Task, number: int) -> LoggedTrial | None:
    return next((log for log in task.logs if log.number == number), None)


def as_logged(task: Task, log: LoggedTrial | None) -> Task:
    """The task with the world and the user of one of its logs."""
    return Task(key=task.key, origin=task.origin, world=log.world, user=log.user) if log else task
