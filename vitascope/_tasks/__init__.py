"""Task files, read into the parts that each service may know."""

from vitascope._tasks.loading import describe_key, in_language, load_tasks, select_tasks, tasks_in

__all__ = ["describe_key", "in_language", "load_tasks", "select_tasks", "tasks_in"]
