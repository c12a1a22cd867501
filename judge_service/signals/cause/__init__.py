"""From a grade and findings to the first bad step."""

from collections.abc import Sequence

from vitascope.v1 import diagnosis_pb2 as dx
from vitascope.v1 import trajectory_pb2 as pb
from vitascope.v1.judge_pb2 import Criteria


def find_cause(
    trajectory: pb.Trajectory,
    grade: pb.Grade | None,
    criteria: Criteria,
    results: Sequence[dx.SignalResult],
    signals: Sequence[dx.Signal],
) -> dx.Cause | None:
    verdict = grade.verdict if grade else pb.VERDICT_UNGRADED
    if verdict in (pb.VERDICT_PASSED, pb.VERDICT_INVALID):
        return None
    known = {signal.id: signal for signal in signals}
    if found := [f for result in results for f in result.findings if f.signal in known]:
        first = min(found, key=lambda finding: finding.step)
        signal = known[first.signal]
        titles = {"title": signal.title, "chinese_title": signal.chinese_title}
        return dx.Cause(step=first.step, kind=first.signal, reason=first.reason, **titles)
    if grade is None or verdict != pb.VERDICT_FAILED:
        return None
    cited = [step for c in grade.criteria if not c.met for step in c.steps]
    return dx.Cause(
        step=min(cited, default=None),
        kind="unmet_criterion",
        reason=grade.detail,
        title="Unmet criterion",
        chinese_title="未满足评分标准",
    )
