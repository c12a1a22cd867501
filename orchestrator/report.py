"""A run's report, from the summaries of its trials."""

from collections import Counter, defaultdict
from collections.abc import Callable, Iterable, Mapping, Sequence
from operator import attrgetter
from statistics import fmean

from orchestrator import standing
from orchestrator.diagnosis_report import add_diagnosis
from orchestrator.statistics import Tally, over_tasks, pass_at, pass_hat
from orchestrator.store import TaskId, task_id
from vitascope._usage import ROLES
from vitascope.v1 import trajectory_pb2 as pb
from vitascope.v1.orchestrator_pb2 import Report, Run, Scores, TaskRow, Trial

_JUDGED = (pb.TERMINATION_AGENT_STOP, pb.TERMINATION_USER_STOP)


def build_report(
    run: Run, trials: Sequence[Trial], groups: Mapping[str, list[TaskId]], *, task_rows: bool
) -> Report:
    by_task: dict[TaskId, list[Trial]] = defaultdict(list)
    by_suite: dict[tuple[str, pb.Language.ValueType], list[list[Trial]]] = defaultdict(list)
    for trial in trials:
        by_task[task_id(trial.task)].append(trial)
    for (suite, language, _), of_task in by_task.items():
        by_suite[suite, language].append(of_task)
    tasks = list(by_task.values())
    report = Report(
        run=run,
        scores=_scores(tasks),
        state_match=over_tasks(
            _tallies(tasks, _state_was_checked, lambda t: t.state_check.matches)
        ),
        disagreements=filter(_checks_disagree, trials),
        usage=total_usage(run, trials),
        tool_calls=sum(trial.tool_calls for trial in trials),
        trials_with_rejected_drafts=sum(trial.rejected_user_drafts > 0 for trial in trials),
        imported=sum(trial.imported for trial in trials),
    )
    for (suite, language), of_suite in by_suite.items():
        scores = _scores(of_suite) if len(by_suite) > 1 else report.scores
        report.suites.add(suite=suite, language=language, scores=scores)
    for name, members in groups.items():
        report.groups.add(name=name, scores=_scores([by_task[task] for task in members]))
    for of_task in tasks:
        report.failures.extend(
            [trial for trial in of_task if trial.verdict == pb.VERDICT_FAILED][:1]
        )
    for stands, times in Counter(
        t.reply_standing for t in trials if standing.has_result(t)
    ).most_common():
        if stands:
            report.replies.add(standing=stands, trials=times)
    if shares_met := [trial.score for trial in trials if trial.HasField("score")]:
        report.mean_score = fmean(shares_met)
    for termination, times in Counter(t.termination for t in trials if t.attempts).most_common():
        report.terminations.add(termination=termination, trials=times)
    causes = Counter((t.blame, t.detail) for t in trials if t.verdict == pb.VERDICT_INVALID)
    for (blame, detail), times in causes.most_common():
        report.invalid_causes.add(blame=blame, detail=detail, trials=times)
    report.duration.FromNanoseconds(_elapsed_nanoseconds(trials))
    add_diagnosis(report, trials)
    if task_rows:
        report.task_rows.extend(map(_row, tasks))
    return report


def _row(trials: list[Trial]) -> TaskRow:
    row = TaskRow(task=trials[0].task)
    for t in trials:
        row.trials.add(
            number=t.number,
            verdict=t.verdict,
            cause=t.cause.kind,
            signal_standings=t.signal_standings,
        )
    return row


def total_usage(run: Run, trials: Iterable[Trial]) -> pb.RoleUsage:
    """Field by field, which is several times quicker than adding up message by message."""
    parts, usage = [run.probe_usage, *(trial.usage for trial in trials)], pb.RoleUsage()
    for role in ROLES:
        spent = [getattr(part, role) for part in parts if role in part]
        for field in pb.Usage.DESCRIPTOR.fields_by_name:
            if total := sum(map(attrgetter(field), spent)):
                setattr(getattr(usage, role), field, total)
    return usage


def _scores(tasks: list[list[Trial]]) -> Scores:
    tallies = _tallies(tasks, standing.has_result, lambda t: t.verdict == pb.VERDICT_PASSED)
    planned = [(len(trials), tally) for trials, tally in zip(tasks, tallies, strict=True)]
    ks = range(1, max(tally.trials for tally in tallies) + 1)
    return Scores(
        tasks=len(tasks),
        counts=standing.count(trial for trials in tasks for trial in trials),
        avg=over_tasks(tallies),
        pass_at={k: rate for k in ks if (rate := over_tasks(tallies, pass_at, k))},
        pass_hat={k: rate for k in ks if (rate := over_tasks(tallies, pass_hat, k))},
        worst_case=fmean(tally.passed / n for n, tally in planned),
        best_case=fmean((tally.passed + n - tally.trials) / n for n, tally in planned),
    )


def _tallies(
    tasks: list[list[Trial]], counts: Callable[[Trial], bool], succeeds: Callable[[Trial], bool]
) -> list[Tally]:
    counted = (list(filter(counts, trials)) for trials in tasks)
    return [Tally(len(trials), sum(map(succeeds, trials))) for trials in counted]


def _state_was_checked(trial: Trial) -> bool:
    """Over the same trials as the other rates, so that they can be compared."""
    return trial.HasField("state_check") and standing.has_result(trial)


def _checks_disagree(trial: Trial) -> bool:
    """A trial that hit a limit failed unread, so there is no judge to disagree with."""
    return (
        _state_was_checked(trial)
        and trial.termination in _JUDGED
        and trial.state_check.matches != (trial.verdict == pb.VERDICT_PASSED)
    )


def _elapsed_nanoseconds(trials: Sequence[Trial]) -> int:
    if not (timed := [trial for trial in trials if trial.HasField("start_time")]):
        return 0
    order = attrgetter("seconds", "nanos")
    first_start = min((trial.start_time for trial in timed), key=order)
    last_end = max((trial.end_time for trial in timed), key=order)
    return last_end.ToNanoseconds() - first_start.ToNanoseconds()
