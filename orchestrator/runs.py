"""Starting, resuming, regrading and stopping runs."""

from collections.abc import AsyncIterator
from contextlib import ExitStack

import anyio
from anyio.abc import TaskGroup

from orchestrator import plan, standing
from orchestrator.active_run import ActiveRun
from orchestrator.agents import Agents
from orchestrator.clients import Clients
from orchestrator.preflight import Preflight
from orchestrator.report import total_usage
from orchestrator.store import RunStore, Store, task_id
from orchestrator.trial import TrialRunner
from vitascope import __version__
from vitascope._errors import PreconditionError, VitascopeError
from vitascope._usage import add_role_usage
from vitascope.v1.orchestrator_pb2 import (
    GradeRunRequest,
    Run,
    StartRunResponse,
    Task,
    Trial,
    WatchRunResponse,
)
from vitascope.v1.trajectory_pb2 import VERDICT_UNGRADED

_STOPPING = "the orchestrator is shutting down"


class Runs:
    def __init__(self, store: Store, clients: Clients, agents: Agents, group: TaskGroup) -> None:
        """Runs go on in `group`, so they outlive the calls that start them."""
        self._store = store
        self._clients = clients
        self._agents = agents
        self._group = group
        self._preflight = Preflight(clients, agents)
        self._active: dict[str, ActiveRun] = {}
        self._stopping = False
        self._failures: dict[str, str] = {}

    async def start(self, submission: plan.Submission) -> StartRunResponse:
        if self._stopping:
            raise VitascopeError(_STOPPING)
        submission.check()
        trials = submission.trials()
        prints, settings = await self._preflight.examine(submission)
        run = Run(
            name=submission.run.name,
            settings=submission.run.settings,
            fingerprints=prints,
            version=__version__,
        )
        run.create_time.GetCurrentTime()
        if submission.tasks[0].HasField("replay"):
            run.replay.CopyFrom(submission.tasks[0].replay)
        with await self._store.claim(run.name) as claim:
            stored = await self._store.find(run.name)
            resumed = stored is not None
            if stored:
                trials = await self._resume(stored, run, submission.tasks)
            else:
                await self._probe(run, _unfinished(run, trials))
                stored = await self._store.create(run, submission.tasks, settings, trials)
            work = _unfinished(run, trials)
            self._launch(stored, submission.tasks, trials, work, 0, claim.pop_all())
        return StartRunResponse(run=stored.run, resumed=resumed)

    async def grade(self, request: GradeRunRequest) -> Run:
        await self._store.get(request.run)  # Claiming would make a store where there is none.
        with await self._store.claim(request.run) as claim:
            stored = await self._store.get(request.run)
            run, tasks = stored.run, [task async for task in stored.tasks()]
            await self._preflight.fingerprint_judge(request.judge, run.fingerprints)
            plan.require_criteria(tasks, request.judge)
            plan.require_model_if_needed(tasks, request.judge)
            run.settings.judge.CopyFrom(request.judge)
            trials = await stored.trials()
            gradable = list(filter(standing.has_conversation, trials))
            for trial in gradable:
                standing.set_verdict(trial, VERDICT_UNGRADED)
                if request.only_missing:
                    await _restore_grade(stored, trial)
            work = list(filter(standing.needs_grading, gradable))
            await self._probe(run, work)
            # All at once, so that a grading cut short never leaves two judges' verdicts mixed.
            await stored.update(changed=gradable)
            self._launch(stored, tasks, trials, work, request.max_concurrency, claim.pop_all())
        return run

    async def watch(self, name: str) -> AsyncIterator[WatchRunResponse]:
        if active := self._active.get(name):
            async for progress in active.progress():
                yield progress
        stored = await self._store.get(name)
        trials = await stored.reported_trials()
        yield WatchRunResponse(
            counts=standing.count(trials),
            usage=total_usage(stored.run, trials),
            failure=self._failures.get(name, ""),
        )

    async def cancel(self, name: str) -> None:
        if active := self._active.get(name):
            await active.stop()
        elif (await self._store.get(name)).is_claimed():
            raise PreconditionError(f"the run {name!r} is going on in another process")

    async def stop_all(self, grace: float) -> None:
        self._stopping = True
        with anyio.CancelScope(shield=True):
            async with anyio.create_task_group() as stopping:
                for active in self._active.values():
                    stopping.start_soon(active.stop, grace)

    async def _resume(self, stored: RunStore, wanted: Run, tasks: list[Task]) -> list[Trial]:
        plan.require_resumable(stored.run, wanted)
        added = list(plan.planned_trials(tasks, wanted.settings, stored.run.settings.num_trials))
        trials = await stored.trials() + added
        stored.run.settings.CopyFrom(wanted.settings)
        await self._probe(stored.run, _unfinished(wanted, trials))
        await stored.update(added=added)
        return trials

    async def _probe(self, run: Run, work: list[Trial]) -> None:
        if work:
            players = any(map(standing.needs_playing, work))
            add_role_usage(
                run.probe_usage, await self._preflight.probe(run.settings, players=players)
            )

    def _launch(
        self,
        stored: RunStore,
        tasks: list[Task],
        trials: list[Trial],
        work: list[Trial],
        max_concurrency: int,
        claim: ExitStack,
    ) -> None:
        name = stored.run.name
        if self._stopping:
            claim.close()
            raise VitascopeError(_STOPPING)
        runner = TrialRunner(stored.run, stored, self._clients, self._agents)
        active = self._active[name] = ActiveRun(runner, trials, work)
        by_id = {task_id(task.key): task for task in tasks}

        async def work_and_release() -> None:
            try:
                with claim:
                    await active.work(by_id, max_concurrency or stored.run.settings.max_concurrency)
            finally:
                self._failures[name] = self._active.pop(name).failure
                active.ended.set()

        self._group.start_soon(work_and_release)


def _unfinished(run: Run, trials: list[Trial]) -> list[Trial]:
    if not (run.settings.agent.kind or run.settings.judge.evaluation_type):
        return []  # An import, which is stored as it is.
    return [
        trial for trial in trials if standing.needs_playing(trial) or standing.needs_grading(trial)
    ]


async def _restore_grade(stored: RunStore, trial: Trial) -> None:
    if grade := standing.current_grade(stored.run, await stored.grades(trial)):
        standing.apply_grade(trial, grade)
