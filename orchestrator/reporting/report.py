"""A run's report, added up from the summaries of its trials as they go by."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Mapping, Sequence
from math import fsum
from operator import attrgetter

from orchestrator.episode.failures import AGENT_OUTAGE
from orchestrator.reporting.lean_trial import LeanTrial, add_usages, as_trial
from orchestrator.reporting.signal_totals import DiagnosisTotals
from orchestrator.store import RunReader
from vitascope._analysis.statistics import Tally, by_k, over_tasks, pass_at, pass_hat
from vitascope._core import trial_status
from vitascope._core.chunks import chunks
from vitascope._core.task_keys import TaskId
from vitascope.v1 import trajectory_pb2 as pb
from vitascope.v1.orchestrator_pb2 import Counts, Report, Run, Scores, TaskKey, Trial

# Longer lists would outgrow a message. An export has every trial.
MOST_LISTED = 1000
_JUDGED = (pb.TERMINATION_AGENT_STOP, pb.TERMINATION_USER_STOP)
_RESULTS = _PASSED, _FAILED = pb.VERDICT_PASSED, pb.VERDICT_FAILED
_KIND = attrgetter(
    "verdict", "termination", "attempts", "reply_standing", "imported", "rejected_user_drafts"
)
_START = attrgetter("start_time.seconds", "start_time.nanos")
_END = attrgetter("end_time.seconds", "end_time.nanos")
_ByTask = dict[bytes, bytearray]
"""By serialized key, a byte for each of a task's trials, which is a verdict."""


async def build_report(
    stored: RunReader, groups: Mapping[str, list[TaskId]] = {}, *, task_rows: bool = False
) -> Report:
    if not (groups or task_rows) and (kept := await stored.report_cache.read()):
        return kept
    totals = _Totals(stored.run)
    async for trials in stored.reported_pages(kind=LeanTrial):
        totals.add(trials)
        if task_rows:
            _add_rows(totals.report, map(as_trial, trials))
    return totals.finish(groups)


class _Totals:
    """Reading a field is most of a report's cost, so each is read about once."""

    def __init__(self, run: Run) -> None:
        self.report = Report(run=run, usage=run.probe_usage)
        self._diagnosis = DiagnosisTotals()
        self._verdicts: _ByTask = defaultdict(bytearray)
        self._state_checks: _ByTask = defaultdict(bytearray)
        self._kinds: Counter[tuple[int, ...]] = Counter()
        self._invalid: Counter[tuple[pb.Blame.ValueType, str]] = Counter()
        self._straying = 0
        self._undecided: Counter[tuple[bytes, str, str]] = Counter()
        self._scores: list[float] = []
        self._times: list[tuple[tuple[int, int], tuple[int, int]]] = []

    def add(self, trials: Sequence[LeanTrial]) -> None:
        self._add_by_task(trials)
        self._kinds.update(map(_KIND, trials))
        self._diagnosis.add(trials)
        self._add_outages(filter(attrgetter("agent_outages"), trials))
        self._scores += [trial.score for trial in trials if trial.HasField("score")]
        self.report.tool_calls += sum(map(attrgetter("tool_calls"), trials))
        add_usages(self.report.usage, map(attrgetter("usage"), trials))
        if timed := [trial for trial in trials if trial.HasField("start_time")]:
            self._times.append((min(map(_START, timed)), max(map(_END, timed))))

    def _add_outages(self, trials: Iterable[LeanTrial]) -> None:
        outages = self.report.agent_outages
        for trial in trials:
            outages.reported += trial.agent_outages
            outages.trials += 1
            if trial.verdict == pb.VERDICT_INVALID and trial.detail.startswith(AGENT_OUTAGE):
                outages.invalid += 1
            elif trial.verdict == _PASSED and trial.agent_outages_after_acting:
                outages.passed_on_second_chance += 1

    def _add_by_task(self, trials: Sequence[LeanTrial]) -> None:
        failures, disagreements = [], []
        for trial in trials:
            task, verdict = trial.task, trial.verdict
            verdicts = self._verdicts[task]
            if verdict == _FAILED and _FAILED not in verdicts:
                failures.append(trial)
            verdicts.append(verdict)
            if verdict == pb.VERDICT_INVALID:
                self._invalid[trial.blame, trial.detail] += 1
                self._straying += trial_status.user_strayed(trial)
            elif verdict == pb.VERDICT_UNGRADED:
                self._undecided.update((task, c.id, c.description) for c in trial.undecided)
            # Over the same trials as the other rates, so that they can be compared.
            elif verdict in _RESULTS and trial.HasField("state_check"):
                by_state = _PASSED if trial.state_check.matches else _FAILED
                self._state_checks[task].append(by_state)
                # A trial that hit a limit failed unread, so there is no judge to disagree with.
                if by_state != verdict and trial.termination in _JUDGED:
                    disagreements.append(trial)
        report = self.report
        report.tasks_with_failures += len(failures)
        report.failures.extend(_room_for(failures, report.failures))
        report.disagreeing_trials += len(disagreements)
        report.disagreements.extend(_room_for(disagreements, report.disagreements))

    def finish(self, groups: Mapping[str, list[TaskId]]) -> Report:
        report = self.report
        self._finish_scores(groups)
        self._finish_kinds()
        self._diagnosis.finish(report)
        if report.run.settings.judge.audit_user:  # A log may blame its user for other things.
            report.trials_with_straying_user = self._straying
        if self._scores:
            report.mean_score = fsum(self._scores) / len(self._scores)
        for (blame, detail), times in self._invalid.most_common(MOST_LISTED):
            report.invalid_causes.add(blame=blame, detail=detail, trials=times)
        for (task, id_, description), times in self._undecided.most_common(MOST_LISTED):
            key = TaskKey.FromString(task)
            report.undecided.add(task=key, id=id_, description=description, trials=times)
        starts, ends = zip(*self._times or [((0, 0), (0, 0))], strict=True)
        first, last = min(starts), max(ends)
        report.duration.FromNanoseconds((last[0] - first[0]) * 10**9 + last[1] - first[1])
        return report

    def _finish_scores(self, groups: Mapping[str, list[TaskId]]) -> None:
        report = self.report
        report.scores.CopyFrom(_scores(self._verdicts.values()))
        by_suite = defaultdict(list)
        for task, verdicts in self._verdicts.items():
            key = TaskKey.FromString(task)
            by_suite[key.suite, key.language].append(verdicts)
        for (suite, language), of_suite in by_suite.items():
            scores = _scores(of_suite) if len(by_suite) > 1 else report.scores
            report.suites.add(suite=suite, language=language, scores=scores)
        for name, members in groups.items():
            keys = (TaskKey(suite=s, language=language, id=id_) for s, language, id_ in members)
            scores = _scores(self._verdicts[key.SerializeToString()] for key in keys)
            report.groups.add(name=name, scores=scores)
        if state_match := over_tasks(_tallies(_alike(self._state_checks.values()))):
            report.state_match.CopyFrom(state_match)

    def _finish_kinds(self) -> None:
        report = self.report
        replies: Counter[int] = Counter()
        terminations: Counter[int] = Counter()
        for kind, times in self._kinds.items():
            verdict, termination, attempts, reply_standing, imported, rejected_drafts = kind
            if reply_standing and verdict in _RESULTS:
                replies[reply_standing] += times
            if attempts:
                terminations[termination] += times
            report.imported += times if imported else 0
            report.trials_with_rejected_drafts += times if rejected_drafts else 0
        for reply_standing, times in replies.most_common():
            report.replies.add(standing=reply_standing, trials=times)
        for termination, times in terminations.most_common():
            report.terminations.add(termination=termination, trials=times)


def _room_for(trials: Sequence[LeanTrial], listed: Sequence[Trial]) -> Iterable[Trial]:
    return map(as_trial, trials[: MOST_LISTED - len(listed)])


def _add_rows(report: Report, trials: Iterable[Trial]) -> None:
    rows = report.task_rows
    for t in trials:
        row = rows[-1] if rows and rows[-1].task == t.task else rows.add(task=t.task)
        row.trials.add(
            number=t.number,
            verdict=t.verdict,
            cause=t.cause.kind,
            signal_standings=t.signal_standings,
        )


def total_usage(run: Run, trials: Iterable[Trial]) -> pb.RoleUsage:
    usage = pb.RoleUsage()
    usage.CopyFrom(run.probe_usage)
    for batch in chunks(trials):
        add_usages(usage, (trial.usage.SerializeToString() for trial in batch))
    return usage


def _scores(tasks: Iterable[bytearray]) -> Scores:
    alike = _alike(tasks)
    counts, tallies = Counts(), _tallies(alike)
    for verdicts, times in alike.items():
        counts.planned += len(verdicts) * times
        for verdict in set(verdicts):
            trial_status.tally(
                counts, pb.Verdict.ValueType(verdict), verdicts.count(verdict) * times
            )
    worst = fsum(v.count(_PASSED) / len(v) * times for v, times in alike.items())
    best = fsum((len(v) - v.count(_FAILED)) / len(v) * times for v, times in alike.items())
    return Scores(
        tasks=alike.total(),
        counts=counts,
        avg=over_tasks(tallies),
        pass_at=by_k(tallies, pass_at),
        pass_hat=by_k(tallies, pass_hat),
        worst_case=worst / alike.total(),
        best_case=best / alike.total(),
    )


def _alike(tasks: Iterable[bytearray]) -> Counter[bytes]:
    """Where tasks are many, most have the same verdicts as some other."""
    return Counter(map(bytes, tasks))


def _tallies(alike: Counter[bytes]) -> Counter[Tally]:
    tallies: Counter[Tally] = Counter()
    for verdicts, times in alike.items():
        passed = verdicts.count(_PASSED)
        tallies[Tally(passed + verdicts.count(_FAILED), passed)] += times
    return tallies
