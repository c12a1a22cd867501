"""Work in progress on one run: a pool of trials that can be watched and stopped."""

import logging
from collections.abc import AsyncIterator, Mapping, Sequence

import anyio

from orchestrator import standing
from orchestrator.store import TaskId, task_id
from orchestrator.trial import TrialRunner
from vitascope._errors import VitascopeError
from vitascope._usage import add_role_usage
from vitascope.v1.orchestrator_pb2 import Task, Trial, WatchRunResponse
from vitascope.v1.trajectory_pb2 import VERDICT_UNSPECIFIED, RoleUsage

_PROGRESS_INTERVAL_SECONDS = 0.2
_log = logging.getLogger(__name__)


class ActiveRun:
    def __init__(self, runner: TrialRunner, trials: Sequence[Trial], work: Sequence[Trial]) -> None:
        """`work` is the part of `trials` to play or grade."""
        self._runner = runner
        # All tasks of one trial together, so that a run cut short still covers every task.
        self._queue = sorted(work, key=lambda trial: trial.number)[::-1]
        self._progress = WatchRunResponse(
            counts=standing.count(trials), usage=runner.run.probe_usage
        )
        for trial in trials:
            add_role_usage(self._progress.usage, trial.usage)
        for trial in work:
            standing.tally(self._progress.counts, trial.verdict, -1)
            standing.tally(self._progress.counts, VERDICT_UNSPECIFIED, 1)
        self._scope = anyio.CancelScope()
        self.ended = anyio.Event()

    @property
    def failure(self) -> str:
        return self._progress.failure

    async def work(self, tasks: Mapping[TaskId, Task], max_concurrency: int) -> None:
        """Returns when the work is done, stopped or impossible. Nothing is raised."""
        with self._scope:
            async with anyio.create_task_group() as workers:
                for _ in range(min(max_concurrency, len(self._queue))):
                    workers.start_soon(self._take_trials, tasks)

    async def stop(self, grace: float = 0) -> None:
        """Start no more trials, and cut off those that are still going after `grace` seconds."""
        self._queue.clear()
        with anyio.move_on_after(grace):
            await self.ended.wait()
        self._scope.cancel()
        await self.ended.wait()

    async def progress(self) -> AsyncIterator[WatchRunResponse]:
        """Each new state of the work, until it has ended."""
        sent = None
        while not self.ended.is_set():
            if sent != self._progress and not self.failure:
                sent = WatchRunResponse()
                sent.CopyFrom(self._progress)
                yield sent
            with anyio.move_on_after(_PROGRESS_INTERVAL_SECONDS):
                await self.ended.wait()

    async def _take_trials(self, tasks: Mapping[TaskId, Task]) -> None:
        while self._queue:
            trial = self._queue.pop()
            earlier = RoleUsage()
            earlier.CopyFrom(trial.usage)
            self._progress.in_flight += 1
            try:
                await self._runner.finish(tasks[task_id(trial.task)], trial)
            except Exception as error:
                if not isinstance(error, VitascopeError):
                    _log.exception("the run %r broke", self._runner.run.name)
                self._progress.failure = self.failure or str(error) or type(error).__name__
                self._scope.cancel()
                return
            self._progress.in_flight -= 1
            standing.tally(self._progress.counts, VERDICT_UNSPECIFIED, -1)
            standing.tally(self._progress.counts, trial.verdict, 1)
            add_role_usage(self._progress.usage, trial.usage)
            add_role_usage(self._progress.usage, earlier, -1)
