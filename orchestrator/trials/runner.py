"""One trial from start to end: play it, store the conversation, grade and diagnose it."""

import logging
import time
from collections.abc import Sequence
from contextlib import AbstractAsyncContextManager, nullcontext
from dataclasses import dataclass, field
from functools import partial

import anyio

from orchestrator.agents.factory import Agents
from orchestrator.budget.keeping import Budget
from orchestrator.budget.meter import open_meter
from orchestrator.clients import Clients
from orchestrator.clients.user_script import why_unfair
from orchestrator.episode.conversation import Agent
from orchestrator.episode.failures import AgentOutage, Interruption, OutOfBudget
from orchestrator.store import RunStore
from orchestrator.store.job_spec import JobSpec
from orchestrator.store.old_steps import restore_intents
from orchestrator.store.old_tasks import restore_terms
from orchestrator.store.run_signals import forget_rules
from orchestrator.store.schema import pack, unpack
from orchestrator.trials.diagnose import Diagnoser
from orchestrator.trials.logged_trials import log_of
from orchestrator.trials.simulate import new_trajectory, play
from vitascope import _telemetry
from vitascope._core import enums, trial_status
from vitascope._core.backoff import retry_delay
from vitascope._core.errors import VitascopeError
from vitascope._core.usage import add_usage
from vitascope.v1 import trajectory_pb2 as pb
from vitascope.v1.diagnosis_pb2 import SIGNAL_KIND_MODEL
from vitascope.v1.judge_pb2 import GradeTrajectoryRequest
from vitascope.v1.orchestrator_pb2 import TRIAL_STAGE_SIMULATED, LoggedTrial, Task, Trial

_OUTAGE_RETRIES = 4
_log = logging.getLogger(__name__)


@dataclass(frozen=True)
class TrialRunner:
    store: RunStore
    job_spec: JobSpec
    clients: Clients
    agents: Agents
    budget: Budget | None
    """None if the work has no limit on cost."""
    # Rules wait for no model, so more at once would only take more memory.
    _running_rules: anyio.Semaphore = field(default_factory=lambda: anyio.Semaphore(32))
    waiting = refused = 0

    def is_under_way(self, trial: Trial) -> bool:
        return False

    async def finish(self, task: Task, trial: Trial, key: str = "") -> None:
        """Do what the trial still needs. Only a failure of the store is raised.

        `key` names its tab in the ledger, for a caller that may have to close that.
        """
        if not self.budget:
            return await self._finish(task, trial)
        simulates = self.job_spec.simulates(trial)
        async with open_meter(
            self.budget, key or str(self.store.place(trial)), trial.usage
        ) as meter:
            await self._finish(task, trial)
            meter.is_sample = simulates and trial_status.has_conversation(trial)
        return None

    async def _finish(self, task: Task, trial: Trial) -> None:
        if trial_status.has_conversation(trial):
            with _telemetry.regrade_span(trial.trace_id, trial.span_id):
                await self._judge(task, trial, pack(await self.store.trajectory(trial)))
            return
        with _telemetry.trial_span(self.store.run.name, task.key.id, trial.number) as span:
            trial.trace_id, trial.span_id = _telemetry.trace_id(span), _telemetry.span_id(span)
            packed = pack(await self._outlast_outages(task, trial))
            if trial_status.has_conversation(trial):
                await self._judge(task, trial, packed)
            verdict = enums.label(pb.Verdict, trial.verdict)
            _telemetry.record_verdict(
                span,
                verdict,
                enums.label(pb.Blame, trial.blame),
                trial.duration.ToNanoseconds() / 1e9,
            )

    async def _outlast_outages(self, task: Task, trial: Trial) -> pb.Trajectory:
        """We cannot repeat an agent's own request, so each try is a conversation, and is stored."""
        retried = 0
        while True:
            trajectory, outage = await self._play_and_store(task, trial)
            if not outage or retried == _OUTAGE_RETRIES:
                return trajectory
            _log.info("%s; trial %d of %s starts again", outage, trial.number, task.key.id)
            await anyio.sleep(retry_delay(retried, outage.retry_after))
            retried += 1

    async def _play_and_store(
        self, task: Task, trial: Trial
    ) -> tuple[pb.Trajectory, AgentOutage | None]:
        trajectory = new_trajectory(task)
        blame, outage = pb.BLAME_INFRA, None
        trial.start_time.GetCurrentTime()
        started = time.monotonic_ns()
        try:
            agent = partial(self._open_agent, trial, log_of(task, trial.number))
            await play(self.clients, self.store.run.settings, task, trial, agent, trajectory)
        except Exception as error:
            blame, trajectory.error = _blame_for(error)
            if isinstance(error, AgentOutage):
                outage = error
                trial_status.note_outage(trial, trajectory.steps[len(task.history) :])
        finally:
            trial.duration.FromNanoseconds(time.monotonic_ns() - started)
            trial.end_time.GetCurrentTime()
            trial.termination = trajectory.termination
            trial_status.note_effort(trial, trajectory.steps)
            trial.attempts += 1
            if trajectory.termination != pb.TERMINATION_INTERRUPTED:
                trial.stage = TRIAL_STAGE_SIMULATED
                trial_status.set_verdict(trial, pb.VERDICT_UNGRADED)
            else:
                trial_status.set_verdict(trial, pb.VERDICT_INVALID, blame, trajectory.error)
            with anyio.CancelScope(shield=True):
                await self.store.add_conversation(trial, trajectory)
        return trajectory, outage

    def _open_agent(
        self, trial: Trial, log: LoggedTrial | None, setting: pb.Setting, history: Sequence[pb.Step]
    ) -> AbstractAsyncContextManager[Agent]:
        # A recording comes with its task, so it cannot have changed.
        if not (log or self.store.has_setting(trial.task, setting)):
            raise VitascopeError(
                "the world's code, tools or records have changed since the run began"
            )
        config = self.store.run.settings.agent
        instructions = log.agent_instructions if log else ""
        return self.agents.for_trial(
            config, setting, history, trial.seed, trial.usage.agent, instructions
        )

    async def _judge(self, task: Task, trial: Trial, packed: bytes) -> None:
        """The conversation stays packed, since thousands may be waiting for the judge's model."""
        run, new_grade, diagnosis = self.store.run, None, None
        try:
            if self.job_spec.grades(run, trial):
                forget_rules(run, trial)
                grade = new_grade = await self._grade(task, trial, packed)
            else:
                grades = await self.store.grades(trial) if trial_status.has_result(trial) else []
                grade = trial_status.grade_behind(run, grades)
            if signals := self.job_spec.signals_to_run(run, trial):
                diagnoser = Diagnoser(self.store, self.clients.judge)
                asks_a_model = any(signal.kind == SIGNAL_KIND_MODEL for signal in signals)
                async with nullcontext() if asks_a_model else self._running_rules:
                    trajectory = _unpacked(task, packed)
                    diagnosis = await diagnoser.diagnose(task, trial, trajectory, grade, signals)
        finally:  # A grade that has been paid for is kept, even if the run is stopped now.
            with anyio.CancelScope(shield=True):
                await self.store.conclude(trial, new_grade, diagnosis)

    async def _grade(self, task: Task, trial: Trial, packed: bytes) -> pb.Grade | None:
        grade = None
        try:
            grade = await self.clients.judge.grade(self._grading(task, trial, packed))
        except OutOfBudget as error:
            trial_status.set_verdict(trial, pb.VERDICT_UNGRADED, detail=str(error))
        except VitascopeError as error:
            trial_status.set_verdict(trial, pb.VERDICT_INVALID, pb.BLAME_INFRA, str(error))
        else:
            grade.fingerprint = trial_status.judge_fingerprint(self.store.run)
            if grade.verdict == pb.VERDICT_FAILED and task.user.changes_of_mind:
                grade.unfair = why_unfair(task.user, _unpacked(task, packed))
            trial_status.apply_grade(trial, grade)
            add_usage(trial.usage.judge, grade.usage)
            _announce(grade)
        return grade

    def _grading(self, task: Task, trial: Trial, packed: bytes) -> GradeTrajectoryRequest:
        settings = self.store.run.settings
        request = GradeTrajectoryRequest(
            config=settings.judge,
            goal=task.user.goal,
            criteria=task.criteria,
            trajectory=_unpacked(task, packed),
            seed=trial.seed,
        )
        restore_terms(request.criteria.required_state, task)
        if settings.judge.audit_user:
            request.user.CopyFrom(task.user)
            request.user_kind = settings.user.kind
        # Grading reads no tool's description or schema, which are a third of a short trial.
        for tool in request.trajectory.setting.tools:
            tool.description = tool.parameters_json = ""
        return request


def _unpacked(task: Task, packed: bytes) -> pb.Trajectory:
    trajectory = unpack(pb.Trajectory, packed)
    restore_intents(trajectory.steps, task.user)
    return trajectory


def _announce(grade: pb.Grade) -> None:
    score = grade.score if grade.HasField("score") else None
    error = "judge" if grade.verdict == pb.VERDICT_INVALID else ""
    _telemetry.record_evaluation(
        "verdict", enums.label(pb.Verdict, grade.verdict), score, grade.detail, error=error
    )
    for result in (result for result in grade.criteria if not result.undecided):
        _telemetry.record_evaluation(
            result.id, "passed" if result.met else "failed", float(result.met), result.reason
        )


def _blame_for(error: Exception) -> tuple[pb.Blame.ValueType, str]:
    if isinstance(error, Interruption):
        return error.blame, str(error)
    if isinstance(error, VitascopeError):
        return pb.BLAME_INFRA, str(error)
    _log.error("a trial broke", exc_info=error)
    return pb.BLAME_INFRA, f"an internal error: {type(error).__name__}"
