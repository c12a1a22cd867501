"""Two runs, paired by task."""

from typing import NamedTuple

from vitascope._analysis.comparability import require_comparable
from vitascope._analysis.comparison import pair_up
from vitascope._core import enums
from vitascope._core.text import Json
from vitascope._grpc.orchestrator import Orchestrator
from vitascope.v1.diagnosis_pb2 import Cause
from vitascope.v1.orchestrator_pb2 import Report, TaskKey
from vitascope.v1.trajectory_pb2 import LANGUAGE_UNSPECIFIED, Language
from vitascope_cli.render.comparison import Compared, comparison_json
from vitascope_cli.viewer.heat_map import HeatMap
from vitascope_cli.viewer.links import Query
from vitascope_cli.viewer.rendering import Page
from vitascope_cli.viewer.run_page import causes_by_kind


class CauseChange(NamedTuple):
    cause: Cause
    trials: list[int]
    shares: list[float]
    """Of each run's trials, since one run may have more than the other."""

    @property
    def change(self) -> float:
        return self.shares[1] - self.shares[0]


async def compare_page(orchestrator: Orchestrator, query: Query) -> Page:
    names = query.required("base"), query.required("candidate")
    reports = [await orchestrator.report(name) for name in names]
    unlike = require_comparable(reports, force=True)
    values = {"reports": reports, "unlike": unlike, "runs": (await orchestrator.runs())[::-1]}
    if unlike and not query["force"]:
        return Page("compare", values | {"found": None})
    base, candidate = [
        Compared(report, [trial async for trial in orchestrator.trials(report.run.name)])
        for report in reports
    ]
    pairs = pair_up(base.trials, candidate.trials)
    return Page(
        "compare",
        values
        | {
            "found": comparison_json(base, candidate, pairs, gate=None),
            "task_key": _task_key,
            "causes": _cause_changes(reports),
            "heats": list(map(HeatMap, reports)),
        },
    )


def _task_key(task: Json) -> TaskKey:
    language = enums.parse(Language, task["language"]) if task["language"] else LANGUAGE_UNSPECIFIED
    return TaskKey(suite=task["suite"], language=language, id=task["task_id"])


def _cause_changes(reports: list[Report]) -> list[CauseChange]:
    """Empty unless both runs have been diagnosed, or every cause would look new or mended."""
    if not all(report.run.signals for report in reports):
        return []
    counted = [{c.example.cause.kind: c.trials for c in report.causes} for report in reports]
    sizes = [
        max(counts.passed + counts.failed + counts.ungraded, 1)
        for counts in (report.scores.counts for report in reports)
    ]
    changes = []
    for kind, cause in (causes_by_kind(reports[0]) | causes_by_kind(reports[1])).items():
        trials = [by_kind.get(kind, 0) for by_kind in counted]
        shares = [count / size for count, size in zip(trials, sizes, strict=True)]
        changes.append(CauseChange(cause, trials, shares))
    return sorted(changes, key=lambda change: -change.change)
