"""What a run's signals and causes add up to."""

from collections import Counter, defaultdict
from collections.abc import Sequence

from orchestrator.run_signals import in_brief
from orchestrator.store import task_id
from vitascope.v1 import diagnosis_pb2 as pb
from vitascope.v1.orchestrator_pb2 import Report, Trial
from vitascope.v1.trajectory_pb2 import VERDICT_PASSED

_COUNTED_AS = {
    pb.SIGNAL_STANDING_PASSED: "passed",
    pb.SIGNAL_STANDING_FAILED: "failed",
    pb.SIGNAL_STANDING_NOT_APPLICABLE: "not_applicable",
    pb.SIGNAL_STANDING_INVALID: "invalid",
}


def add_diagnosis(report: Report, trials: Sequence[Trial]) -> None:
    signals = report.run.signals
    scores = [report.signals.add(signal=in_brief(signal)) for signal in signals]
    places = [(signal.location, signal.concern) for signal in signals]
    cells = {
        place: report.grid.add(location=place[0], concern=place[1]) for place in sorted(set(places))
    }
    # Most trials stand alike, so each pattern is gone through once.
    patterns = Counter((tuple(t.signal_standings), t.verdict == VERDICT_PASSED) for t in trials)
    for (standings, has_passed), times in patterns.items():
        seen = defaultdict(set)
        for score, place, stands in zip(scores, places, standings, strict=False):
            seen[stands].add(place)
            if name := _COUNTED_AS.get(stands):
                setattr(score, name, getattr(score, name) + times)
            if has_passed and stands == pb.SIGNAL_STANDING_FAILED:
                score.failed_in_passed_trials += times
        for place in seen[pb.SIGNAL_STANDING_PASSED] | seen[pb.SIGNAL_STANDING_FAILED]:
            cells[place].judged += times
        for place in seen[pb.SIGNAL_STANDING_FAILED]:
            cells[place].failed += times
    by_kind = defaultdict(list)
    for trial in trials:
        if trial.HasField("cause"):
            by_kind[trial.cause.kind].append(trial)
    for alike in sorted(by_kind.values(), key=len, reverse=True):
        tasks = {task_id(trial.task) for trial in alike}
        report.causes.add(trials=len(alike), tasks=len(tasks), example=alike[0])
