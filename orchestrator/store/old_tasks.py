"""Tasks that were stored before required orders kept their status, address and times."""

import json

from vitascope._tasks.vitabench import read_vitabench
from vitascope.v1.judge_pb2 import RequiredState
from vitascope.v1.orchestrator_pb2 import Task


def restore_terms(required: RequiredState, task: Task) -> None:
    """They are still in the task's source. Without them, grading again would pass a wrong order."""
    if task.source_json and required.records and not any(r.status for r in required.records):
        required.CopyFrom(read_vitabench(json.loads(task.source_json)).criteria.required_state)
