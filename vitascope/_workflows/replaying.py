"""Playing all of a run's queries against another agent, and diagnosing it as that run was."""

from collections import defaultdict
from collections.abc import Iterable, Sequence

from vitascope._core import enums, trial_status
from vitascope._core.errors import InputError
from vitascope._core.splits import group_of, split_of
from vitascope._core.usage import all_roles, known_cost
from vitascope._grpc.orchestrator import Orchestrator
from vitascope._io.certificates import is_certified
from vitascope._workflows.logged_tasks import logged_tasks
from vitascope.v1.diagnosis_pb2 import (
    SIGNAL_KIND_MODEL,
    SIGNAL_STANDING_INVALID,
    SIGNAL_STANDING_UNSPECIFIED,
    Certificate,
    Signal,
)
from vitascope.v1.judge_pb2 import SignalChoice
from vitascope.v1.orchestrator_pb2 import DiagnoseRunRequest, Run, RunSettings, Task, Trial
from vitascope.v1.reference_pb2 import Split
from vitascope.v1.trajectory_pb2 import OUTCOME_ERROR, VERDICT_INVALID
from vitascope_cli.render.progress import follow
from vitascope_cli.render.terminal import note
from vitascope_cli.render.wording import dollars, plural


async def queries(
    orchestrator: Orchestrator, run: Run, split: Split.ValueType | None
) -> tuple[RunSettings, list[Task]]:
    """The tasks, and the settings to play them with, which still have the run's own agent."""
    tasks = [task async for task in orchestrator.tasks(run.name)]
    settings = RunSettings()
    settings.CopyFrom(run.settings)
    settings.replay_of = run.name
    if not run.settings.agent.kind:
        trials = [trial async for trial in orchestrator.trials(run.name, full=True)]
        tasks = logged_tasks(tasks, trials, run.create_time.ToDatetime())
        _fit_to_logs(settings, trials)
        if not tasks:
            raise InputError(f"no conversation of the run {run.name!r} has a message of the user's")
        if left := sum(map(trial_status.has_conversation, trials)) - sum(
            len(t.logs) for t in tasks
        ):
            note(f"Left out: {plural(left, 'conversation')} with no message of the user's.")
    if split and not (tasks := [task for task in tasks if _narrow(task, split)]):
        raise InputError(
            f"no query of the run {run.name!r} is in the {enums.label(Split, split)} split"
        )
    return settings, tasks


def model_signal_choices(
    signals: Iterable[Signal], certificates: Sequence[Certificate]
) -> list[SignalChoice]:
    """One for each judge and interface that the signals have."""
    alike = defaultdict(list)
    for signal in signals:
        if signal.kind == SIGNAL_KIND_MODEL:
            alike[signal.model.SerializeToString(), signal.interface].append(signal)
    return [
        SignalChoice(
            definitions_json=[signal.definition_json for signal in group],
            model=group[0].model,
            interface=group[0].interface,
            # One for another rubric would put that rubric in the place of the run's.
            certificates=[c for c in certificates if any(is_certified(s, [c]) for s in group)],
        )
        for group in alike.values()
    ]


async def require_same_judges(
    orchestrator: Orchestrator, run: Run, choices: Iterable[SignalChoice]
) -> None:
    """Before anything is paid for that could not be compared."""
    had = {signal.id: signal.fingerprint for signal in run.signals}
    for choice in choices:
        request = DiagnoseRunRequest(run=run.name, choice=choice, only_estimate=True)
        signals = (await orchestrator.diagnose(request)).signals
        if changed := [signal.id for signal in signals if signal.fingerprint != had[signal.id]]:
            raise InputError(
                f"the judge of {', '.join(changed)} has changed since the run {run.name!r} was "
                "diagnosed; run `vitascope diagnose` on it again first"
            )


async def judge(
    orchestrator: Orchestrator, run: Run, choices: Iterable[SignalChoice], *, is_ours: bool
) -> bool:
    """False if the limit on cost kept a judge from starting."""
    for choice in choices:
        request = DiagnoseRunRequest(run=run.name, choice=choice, only_estimate=True)
        estimate = (await orchestrator.diagnose(request)).estimate
        signals = plural(len(choice.definitions_json), "signal")
        note(f"Judging {signals} by {choice.model.name}: estimated cost {dollars(estimate)}.")
        if limit := run.settings.max_cost_usd:
            spent = all_roles((await orchestrator.report(run.name)).usage).cost_usd
            if (cost := known_cost(estimate)) is None or spent + cost > limit:
                note("That may pass --max-cost, so it was not started.")
                return False
            request.max_cost_usd = max(limit - spent, 0)
        request.only_estimate = False
        await orchestrator.diagnose(request)
        await follow(orchestrator, run.name, is_ours=is_ours)
    return True


def is_unfinished(trial: Trial) -> bool:
    """A replayed log has no criteria, so an ungraded trial lacks nothing."""
    undecided = {SIGNAL_STANDING_UNSPECIFIED, SIGNAL_STANDING_INVALID} & {*trial.signal_standings}
    return trial.verdict == VERDICT_INVALID or bool(undecided)


def _fit_to_logs(settings: RunSettings, trials: Sequence[Trial]) -> None:
    """An agent that does just what a log did must meet no limit."""
    settings.ClearField("user")
    settings.user.kind, settings.judge.audit_user = "scripted", False
    for steps in (trial.trajectory.steps for trial in trials):
        settings.max_steps = max(settings.max_steps, 2 * len(steps) + 2)
        errors = sum(step.outcome == OUTCOME_ERROR for step in steps)
        settings.max_errors = max(settings.max_errors, errors + 1)


def _narrow(task: Task, split: Split.ValueType) -> bool:
    """Drops the task's logs of other splits, and says whether anything is left to play."""
    if not task.logs:
        return split_of(group_of(Trial(task=task.key))) == split
    kept = [log for log in task.logs if split_of(log.group) == split]
    del task.logs[:]
    task.logs.extend(kept)
    return bool(kept)
