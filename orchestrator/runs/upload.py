"""Receives what `StartRun` streams, within limits, and decides the run's kind."""

from collections.abc import AsyncIterator

from vitascope._core.errors import InputError
from vitascope._core.submission import Submission, require_within_limit
from vitascope._io.spool import Spool
from vitascope.v1 import orchestrator_pb2 as pb

MOST_TASK_MEBIBYTES = 1024
MOST_IMPORTED_GIBIBYTES = 64
_OUT_OF_ORDER = "send `run` once, before the tasks and trials"


async def receive(stream: AsyncIterator[pb.StartRunRequest]) -> Submission:
    parts = aiter(stream)
    first = await anext(parts, pb.StartRunRequest())
    if not first.HasField("run"):
        raise InputError(_OUT_OF_ORDER)
    run = first.run
    run.kind = _kind_of(run.settings)
    # Simulated trials share their task. An import has about one for each conversation.
    tasks: list[pb.Task] | Spool[pb.Task] = Spool() if run.kind == pb.RUN_KIND_IMPORTED else []
    imported: Spool[pb.Trial] = Spool()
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
    if run.kind == pb.RUN_KIND_SIMULATED and tasks and tasks[0].HasField("replay"):
        run.kind = pb.RUN_KIND_REPLAYED
    return Submission(run, tasks, imported)


def _kind_of(settings: pb.RunSettings) -> pb.RunKind.ValueType:
    if not settings.agent.kind:
        return pb.RUN_KIND_IMPORTED
    return pb.RUN_KIND_REPLAYED if settings.replay_of else pb.RUN_KIND_SIMULATED
