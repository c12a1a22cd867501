"""The orchestrator's end of the queue. It holds a job for each admitted trial, and no more."""

from collections.abc import AsyncIterator, Sequence
from contextlib import asynccontextmanager
from dataclasses import dataclass, field

import anyio
from procrastinate import App
from procrastinate.jobs import Job, Status

from orchestrator.budget.ledger import Ledger
from orchestrator.cluster.jobs import TASK_NAME, reaching_queue
from orchestrator.cluster.shared_budget import SharedBudget
from orchestrator.runs.scheduler import Scheduler, Work
from orchestrator.store import TrialPlace
from vitascope._core import trial_status
from vitascope._core.errors import VitascopeError
from vitascope.v1.orchestrator_pb2 import Task, Trial
from vitascope.v1.trajectory_pb2 import BLAME_INFRA, VERDICT_INVALID

# How often a trial is handed to workers before it is given up as one that kills them.
_MOST_ASSIGNMENTS = 5
_POLL_SECONDS = 0.1
_JOBS_POLLED_PER_SECOND = 2000
_ABORT_SECONDS = 5
_LIVE = (Status.TODO.value, Status.DOING.value)
_GIVEN_UP = "no worker could finish this trial: each died or stopped, or see their logs"


@dataclass
class _Assignment:
    ended: anyio.Event = field(default_factory=anyio.Event)
    succeeded: bool = False


@asynccontextmanager
async def dispatching(
    app: App, worker_timeout: float, work: Work, scheduler: Scheduler
) -> AsyncIterator["Dispatcher"]:
    dispatcher = Dispatcher(app, worker_timeout, work)
    await dispatcher.inherit_jobs()
    if scheduler.opening_ledger:
        await dispatcher.open_budget(scheduler.opening_ledger, work.trials)
    async with anyio.create_task_group() as polling:
        polling.start_soon(dispatcher.poll, scheduler)
        yield dispatcher
        polling.cancel_scope.cancel()
    # The jobs of a suspended run go on, and whoever takes it up inherits them.
    if scheduler.is_complete or not scheduler.is_suspended:
        await dispatcher.abort_all()


class Dispatcher:
    def __init__(self, app: App, worker_timeout: float, work: Work) -> None:
        self.waiting = self.refused = 0
        self.budget: SharedBudget | None = None
        # After an outage of the database, every worker's last heartbeat is old.
        self._patient_until = anyio.current_time() + worker_timeout
        self._queue = work.stored.job_record.queue
        self._deferrer = app.configure_task(TASK_NAME, queue=self._queue)
        self._jobs = app.job_manager
        self._worker_timeout = worker_timeout
        self._stored, self._job_spec = work.stored, work.job_spec
        self._inherited: dict[TrialPlace, int] = {}
        self._assignments: dict[int, _Assignment] = {}

    async def inherit_jobs(self) -> None:
        for job_id, job in (await self._listed()).items():
            if job.status in _LIVE and not job.abort_requested:
                self._inherited[TrialPlace(**job.task_kwargs)] = job_id  # type: ignore[arg-type]
            elif job.status in _LIVE:
                await self._withdraw(job)

    async def open_budget(self, opening: Ledger, trials: Sequence[Trial]) -> None:
        self.budget = SharedBudget(self._stored.job_record)
        await self.budget.begin(opening)
        live = {
            str(self._inherited[self._stored.place(trial)])
            for trial in trials
            if self.is_under_way(trial) and self._job_spec.is_unfinished(self._stored.run, trial)
        }
        for key in (await self.budget.read()).entries.keys() - live:
            await self._close_entry(key)

    def is_under_way(self, trial: Trial) -> bool:
        return bool(self._inherited) and self._stored.place(trial) in self._inherited

    async def finish(self, task: Task, trial: Trial) -> None:
        place = self._stored.place(trial)
        inherited = self._inherited.pop(place, None)
        for _ in range(_MOST_ASSIGNMENTS):
            with reaching_queue():
                job_id = inherited or await self._deferrer.defer_async(**place._asdict())
            assignment = self._assignments[job_id] = _Assignment()
            await assignment.ended.wait()
            if not assignment.succeeded:
                await self._close_entry(str(job_id))
            await self._stored.refresh(trial)
            if assignment.succeeded or not self._job_spec.is_unfinished(self._stored.run, trial):
                return
            inherited = None
        if self._job_spec.simulates(trial) or self._job_spec.grades(self._stored.run, trial):
            trial_status.set_verdict(trial, VERDICT_INVALID, BLAME_INFRA, _GIVEN_UP)
            await self._stored.conclude(trial)

    async def poll(self, scheduler: Scheduler) -> None:
        """Follow the run's jobs, with one query however many trials wait on them."""
        try:
            while True:
                await anyio.sleep(
                    max(_POLL_SECONDS, len(self._assignments) / _JOBS_POLLED_PER_SECOND)
                )
                await self._settle_ended_jobs()
        except VitascopeError as error:
            scheduler.fail(error)

    async def abort_all(self) -> None:
        """Abort the run's jobs, and give workers a moment to store what they have cost so far."""
        with reaching_queue():
            for job_id, job in (await self._listed()).items():
                if job.status in _LIVE:
                    await self._jobs.cancel_job_by_id_async(job_id, abort=True, delete_job=True)
            deadline = anyio.current_time() + _ABORT_SECONDS
            while any(job.status in _LIVE for job in (await self._listed()).values()):
                if anyio.current_time() > deadline:
                    break
                await anyio.sleep(_POLL_SECONDS)

    async def _settle_ended_jobs(self) -> None:
        awaited = list(
            self._assignments
        )  # Before the listing, which lacks any job deferred after it.
        jobs = await self._listed()
        waiting = [job for job in jobs.values() if job.status == Status.TODO.value]
        self.waiting, self.refused = len(waiting), sum(job.attempts > 0 for job in waiting)
        with reaching_queue():
            stalled = await self._jobs.get_stalled_jobs(
                queue=self._queue, seconds_since_heartbeat=self._worker_timeout
            )
        dead = {job.id for job in stalled if anyio.current_time() > self._patient_until}
        for job_id in awaited:
            job = jobs.get(job_id)  # One that succeeds is deleted.
            if job and job_id in dead:
                await self._withdraw(job)
            elif job and job.status in _LIVE:
                continue
            assignment = self._assignments.pop(job_id)
            assignment.succeeded = job is None
            assignment.ended.set()

    async def _close_entry(self, key: str) -> None:
        """Close a dead worker's entry in the ledger, which would keep the other trials waiting."""
        if self.budget:
            await self.budget.change(lambda ledger: ledger.close(key))

    async def _withdraw(self, job: Job) -> None:
        """Delete a lost job, so that its worker can store nothing and a new job can replace it."""
        with reaching_queue():
            await self._jobs.finish_job(job, Status.ABORTED, delete_job=True)

    async def _listed(self) -> dict[int, Job]:
        with reaching_queue():
            jobs = await self._jobs.list_jobs_async(queue=self._queue)
        return {job.id: job for job in jobs if job.id}
