"""Adding up a run's signal results, by signal and by cell of the grid."""

from collections import defaultdict
from collections.abc import Iterable
from typing import Any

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


def add_signal_totals(report: Report, rows: Iterable[Any]) -> None:
    """Fill in `signals` and `grid` from counts of trials by verdict and signal results."""
    signals = report.run.signals
    scores = [report.signals.add(signal=in_brief(signal)) for signal in signals]
    places = [(signal.location, signal.concern) for signal in signals]
    cells = {
        place: report.grid.add(location=place[0], concern=place[1]) for place in sorted(set(places))
    }
    for row in rows:
        seen, trials = defaultdict(set), row.trials
        for score, place, result in zip(scores, places, row.signal_standings, strict=False):
            seen[result].add(place)
            if name := _COUNTED_AS.get(result):
                setattr(score, name, getattr(score, name) + trials)
            if result == pb.SIGNAL_STANDING_FAILED and row.verdict == VERDICT_PASSED:
                score.failed_in_passed_trials += trials
        for place in seen[pb.SIGNAL_STANDING_PASSED] | seen[pb.SIGNAL_STANDING_FAILED]:
            cells[place].judged += trials
        for place in seen[pb.SIGNAL_STANDING_FAILED]:
            cells[place].failed += trials
