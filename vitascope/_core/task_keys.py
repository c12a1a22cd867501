"""What identifies a task within a run."""

from vitascope.v1 import trajectory_pb2 as pb
from vitascope.v1.orchestrator_pb2 import TaskKey

TaskId = tuple[str, pb.Language.ValueType, str]


def task_id(key: TaskKey) -> TaskId:
    return key.suite, key.language, key.id
