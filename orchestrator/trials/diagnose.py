"""Running signals on a stored conversation, with a cache of what models have answered."""

import logging
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from typing import NamedTuple

from orchestrator.clients.judge import JudgeClient
from orchestrator.episode.failures import OutOfBudget
from orchestrator.store import RunStore
from orchestrator.store.run_signals import in_brief, note_diagnosis
from vitascope import _telemetry
from vitascope._core import trial_status
from vitascope._core.errors import VitascopeError
from vitascope._core.usage import add_usage
from vitascope.v1 import diagnosis_pb2 as pb
from vitascope.v1.judge_pb2 import DiagnoseRequest
from vitascope.v1.orchestrator_pb2 import DiagnoseRunResponse, Task, Trial
from vitascope.v1.trajectory_pb2 import Grade, Trajectory, Usage

_log = logging.getLogger(__name__)


class _Lookup(NamedTuple):
    cached: pb.Diagnosis
    left: list[pb.Signal]
    keys: dict[str, str]
    estimate: Usage
    """Of all the signals, as if none were cached."""


@dataclass(frozen=True)
class Diagnoser:
    store: RunStore
    judge: JudgeClient

    async def diagnose(
        self,
        task: Task,
        trial: Trial,
        trajectory: Trajectory,
        grade: Grade | None,
        signals: Sequence[pb.Signal],
    ) -> pb.Diagnosis:
        """Brings `trial` up to date, for the caller to store. It never changes the verdict."""
        run, ids = self.store.run, {signal.id for signal in signals}
        known = await self.store.diagnosis(trial)
        diagnosis = pb.Diagnosis(
            results=[result for result in known.results if result.signal not in ids],
            questions=[asked for asked in known.questions if not ids.issuperset(asked.signals)],
        )
        try:
            cached, left, keys, _ = await self._look_up(trajectory, signals)
        except VitascopeError as error:
            return self._undecided(trial, diagnosis, signals, error)
        diagnosis.MergeFrom(cached)
        answered = {result.signal for result in diagnosis.results}
        request = DiagnoseRequest(
            trajectory=trajectory,
            signals=left,
            earlier=diagnosis,
            earlier_signals=[signal for signal in run.signals if signal.id in answered],
            grade=_as_it_stands(trial, grade),
            criteria=task.criteria,
        )
        try:
            response = await self.judge.diagnose(request)
        except (VitascopeError, OutOfBudget) as error:
            return self._undecided(trial, diagnosis, left, error)
        fresh = [result for result in response.diagnosis.results if result.signal in ids]
        await self.store.answers.add(
            {keys[r.signal]: r for r in fresh if r.signal in keys and _is_decided(r)},
            response.diagnosis.questions,
        )
        add_usage(trial.usage.judge, response.usage)
        note_diagnosis(run, trial, response.diagnosis)
        _announce(trial, trajectory, fresh)
        return response.diagnosis

    async def estimate(self, signals: Sequence[pb.Signal]) -> DiagnoseRunResponse:
        """What these signals would cost on the whole run."""
        found = DiagnoseRunResponse(signals=map(in_brief, signals))
        if judged := [signal for signal in signals if signal.kind == pb.SIGNAL_KIND_MODEL]:
            for trial in filter(trial_status.has_conversation, await self.store.trials()):
                trajectory = await self.store.trajectory(trial)
                cached, left, _, usage = await self._look_up(trajectory, judged)
                if cached.results:
                    usage = (await self.judge.plan_diagnosis(trajectory, left)).usage
                add_usage(found.estimate, usage)
                found.cached_results += len(cached.results)
        return found

    async def _look_up(self, trajectory: Trajectory, signals: Sequence[pb.Signal]) -> _Lookup:
        if all(signal.kind == pb.SIGNAL_KIND_RULE for signal in signals):
            return _Lookup(pb.Diagnosis(), list(signals), {}, Usage())
        plan = await self.judge.plan_diagnosis(trajectory, signals)
        cached = await self.store.answers.find(plan.cache_keys.values())
        found = {result.signal for result in cached.results}
        unknown = {signal: key for signal, key in plan.cache_keys.items() if signal not in found}
        left = [signal for signal in signals if signal.id not in found]
        return _Lookup(cached, left, unknown, plan.usage)

    def _undecided(
        self, trial: Trial, diagnosis: pb.Diagnosis, signals: Iterable[pb.Signal], error: Exception
    ) -> pb.Diagnosis:
        _log.info("task %s was not diagnosed: %s", trial.task.id, error)
        for signal in signals:
            diagnosis.results.add(
                signal=signal.id, standing=pb.SIGNAL_STANDING_INVALID, detail=str(error)
            )
        if trial.HasField("cause"):  # It still rests on all that is known.
            diagnosis.cause.CopyFrom(trial.cause)
        note_diagnosis(self.store.run, trial, diagnosis)
        return diagnosis


def _as_it_stands(trial: Trial, grade: Grade | None) -> Grade:
    """The verdict is the trial's, and the judge's prompts say nothing of the cause."""
    brief = Grade()
    if grade and trial_status.has_result(trial):
        brief.CopyFrom(grade)
        brief.ClearField("windows")
    elif grade and grade.HasField("reading"):
        brief.reading.CopyFrom(grade.reading)
    if brief.HasField("reading"):
        brief.reading.question.Clear()
    brief.verdict, brief.detail = trial.verdict, trial.detail
    return brief


def _is_decided(result: pb.SignalResult) -> bool:
    return result.standing != pb.SIGNAL_STANDING_INVALID


def _announce(trial: Trial, trajectory: Trajectory, results: Iterable[pb.SignalResult]) -> None:
    events = [(f.signal, f.step, f.reason) for result in results for f in result.findings]
    if trial.cause.HasField("step"):
        events.append(("first_bad_step", trial.cause.step, trial.cause.reason))
    for name, step, reason in events:
        span = trial.trace_id, trajectory.steps[step].span_id or trial.span_id
        _telemetry.record_evaluation(name, "failed", 0, reason, span=span)
