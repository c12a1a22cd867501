"""Taking in what `StartRun` streams, within limits."""

from collections.abc import AsyncIterator

from orchestrator.runs.plan import Submission, require_within_limit
from vitascope._core.errors import InputError
from vitascope._io.spool import Spool
from vitascope.v1.orchestrator_pb2 import StartRunRequest, Task, Trial

MOST_TASK_MEBIBYTES = 1024
MOST_IMPORTED_GIBIBYTES = 64
_OUT_OF_ORDER = "send `run` once, before the tasks and trials"


async def receive(stream: AsyncIterator[StartRunRequest]) -> Submission:
    parts = aiter(stream)
    first = await anext(parts, StartRunRequest())
    if not first.HasField("run"):
        raise InputError(_OUT_OF_ORDER)
    # Trials that are played share their task. An import has about one for each conversation.
    tasks: list[Task] | Spool[Task] = [] if first.run.settings.agent.kind else Spool()
    imported: Spool[Trial] = Spool()
    task_bytes = imported_bytes = 0
    async for part in parts:
        if part.HasField("run"):
            raise InputError(_OUT_OF_ORDER)
        if part.HasField("task"):
            task_bytes += part.ByteSize()
            tasks.append(part.task)
        elif part.HasField("trial"):
            imported_bytes += part.ByteSize()
            imported.append(part.trial)
        require_within_limit(max(len(tasks), len(imported)))
        if task_bytes > MOST_TASK_MEBIBYTES * 2**20:
            raise InputError(f"a run's tasks are limited to {MOST_TASK_MEBIBYTES} MiB")
        if imported_bytes > MOST_IMPORTED_GIBIBYTES * 2**30:
            raise InputError(
                f"a run's imported trials are limited to {MOST_IMPORTED_GIBIBYTES} GiB"
            )
    return Submission(first.run, tasks, imported)
