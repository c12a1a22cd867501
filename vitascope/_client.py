"""The orchestrator's RPCs as plain calls, which raise the errors behind their statuses."""

from collections.abc import AsyncIterator, Sequence
from contextlib import AbstractContextManager

import grpc

from vitascope._errors import NotFoundError, UnavailableError
from vitascope._rpc import status_as_errors
from vitascope.v1 import orchestrator_pb2 as pb
from vitascope.v1.orchestrator_pb2_grpc import OrchestratorServiceStub

# How long a caller who is waiting for a run also waits for the orchestrator to come back.
RECONNECT_SECONDS = 300
_READ_DEADLINE_SECONDS = 600
# Starting waits for a reply from each model, with all its retries.
_START_DEADLINE_SECONDS = 4 * 3600


class Orchestrator:
    def __init__(self, channel: grpc.aio.Channel, address: str) -> None:
        self._stub = OrchestratorServiceStub(channel)
        self._address = address

    async def start(
        self, run: pb.Run, tasks: Sequence[pb.Task], imported: Sequence[pb.Trial] = ()
    ) -> pb.StartRunResponse:
        async def parts() -> AsyncIterator[pb.StartRunRequest]:
            yield pb.StartRunRequest(run=run)
            for task in tasks:
                yield pb.StartRunRequest(task=task)
            for trial in imported:
                yield pb.StartRunRequest(trial=trial)

        try:
            with self._errors():
                return await self._stub.StartRun(parts(), timeout=_START_DEADLINE_SECONDS)
        except UnavailableError:
            await self.has_run(run.name)  # gRPC can lose a refusal that comes during the upload.
            raise

    async def grade(self, request: pb.GradeRunRequest) -> pb.Run:
        with self._errors():
            return (await self._stub.GradeRun(request, timeout=_START_DEADLINE_SECONDS)).run

    async def diagnose(self, request: pb.DiagnoseRunRequest) -> pb.DiagnoseRunResponse:
        with self._errors():
            return await self._stub.DiagnoseRun(request, timeout=_START_DEADLINE_SECONDS)

    async def watch(self, run: str) -> AsyncIterator[pb.WatchRunResponse]:
        with self._errors():
            async for progress in self._stub.WatchRun(pb.WatchRunRequest(run=run)):
                yield progress

    async def cancel(self, run: str) -> None:
        with self._errors():
            await self._stub.CancelRun(pb.CancelRunRequest(run=run), timeout=_READ_DEADLINE_SECONDS)

    async def runs(self) -> list[pb.Run]:
        with self._errors():
            listing = self._stub.ListRuns(pb.ListRunsRequest(), timeout=_READ_DEADLINE_SECONDS)
            return [response.run async for response in listing]

    async def run(self, name: str) -> pb.Run:
        request = pb.GetRunRequest(run=name)
        with self._errors():
            return (await self._stub.GetRun(request, timeout=_READ_DEADLINE_SECONDS)).run

    async def has_run(self, name: str) -> bool:
        try:
            await self.run(name)
        except NotFoundError:
            return False
        return True

    async def report(self, run: str, by: str = "", *, with_task_rows: bool = False) -> pb.Report:
        request = pb.GetReportRequest(run=run, by=by, with_task_rows=with_task_rows)
        with self._errors():
            return (await self._stub.GetReport(request, timeout=_READ_DEADLINE_SECONDS)).report

    async def tasks(self, run: str) -> AsyncIterator[pb.Task]:
        with self._errors():
            async for response in self._stub.ListTasks(pb.ListTasksRequest(run=run)):
                yield response.task

    async def trials(
        self, run: str, *, full: bool = False, task_id: str = ""
    ) -> AsyncIterator[pb.Trial]:
        request = pb.ListTrialsRequest(run=run, full=full, task_id=task_id, in_batches=True)
        with self._errors():
            async for response in self._stub.ListTrials(request):
                for trial in response.trials:
                    yield trial

    def _errors(self) -> AbstractContextManager[None]:
        return status_as_errors(f"the orchestrator at {self._address}")
