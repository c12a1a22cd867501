"""Where runs are kept. The format is described in docs/store.md."""

from orchestrator.store.run_store import RunStore, TaskId, task_id
from orchestrator.store.store import Store

__all__ = ["RunStore", "Store", "TaskId", "task_id"]
