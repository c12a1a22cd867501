"""What a run's signals and causes add up to."""

from collections import Counter, defaultdict
from collections.abc import Sequence
from operator import attrgetter

from orchestrator.reporting.lean_trial import LeanTrial, as_trial
from orchestrator.store.run_signals import in_brief
from vitascope.v1 import diagnosis_pb2 as pb
from vitascope.v1.orchestrator_pb2 import Report
from vitascope.v1.trajectory_pb2 import VERDICT_PASSED

_COUNTED_AS: dict[int, str] = {
    pb.SIGNAL_STANDING_PASSED: "passed",
    pb.SIGNAL_STANDING_FAILED: "failed",
    pb.SIGNAL_STANDING_NOT_APPLICABLE: "not_applicable",
    pb.SIGNAL_STANDING_INVALID: "invalid",
}


class DiagnosisTotals:
    def __init__(self) -> None:
        # Most trials stand alike, so each pattern of standings is gone through once.
        self._patterns: Counter[tuple[int, bytes]] = Counter()
        self._trials_by_cause: Counter[str] = Counter()
        self._tasks_by_cause: dict[str, set[bytes]] = defaultdict(set)
        self._examples: dict[str, LeanTrial] = {}

    def add(self, trials: Sequence[LeanTrial]) -> None:
        self._patterns.update(map(attrgetter("verdict", "signal_standings"), trials))
        for trial in [trial for trial in trials if trial.HasField("cause")]:
            kind = trial.cause.kind
            self._trials_by_cause[kind] += 1
            self._tasks_by_cause[kind].add(trial.task)
            self._examples.setdefault(kind, trial)

    def finish(self, report: Report) -> None:
        self._add_signals(report)
        for kind, trials in self._trials_by_cause.most_common():
            tasks = len(self._tasks_by_cause[kind])
            report.causes.add(trials=trials, tasks=tasks, example=as_trial(self._examples[kind]))

    def _add_signals(self, report: Report) -> None:
        signals = report.run.signals
        scores = [report.signals.add(signal=in_brief(signal)) for signal in signals]
        places = [(signal.location, signal.concern) for signal in signals]
        cells = {
            place: report.grid.add(location=place[0], concern=place[1])
            for place in sorted(set(places))
        }
        for (verdict, standings), times in self._patterns.items():
            seen = defaultdict(set)
            for score, place, stands in zip(scores, places, standings, strict=False):
                seen[stands].add(place)
                if name := _COUNTED_AS.get(stands):
                    setattr(score, name, getattr(score, name) + times)
                if verdict == VERDICT_PASSED and stands == pb.SIGNAL_STANDING_FAILED:
                    score.failed_in_passed_trials += times
            for place in seen[pb.SIGNAL_STANDING_PASSED] | seen[pb.SIGNAL_STANDING_FAILED]:
                cells[place].judged += times
            for place in seen[pb.SIGNAL_STANDING_FAILED]:
                cells[place].failed += times
