"""One run: its scores, its diagnosis, and its trials under the link's filters."""

from itertools import compress
from statistics import mode
from typing import NamedTuple

from vitascope._core.errors import InputError
from vitascope.client import AsyncClient
from vitascope.v1.diagnosis_pb2 import SIGNAL_STANDING_FAILED, Cause
from vitascope.v1.orchestrator_pb2 import Report, Run, TaskKey, TrialMark
from vitascope.v1.trajectory_pb2 import Verdict
from vitascope_cli.viewer.heat_map import PLACES, HeatMap, place_of
from vitascope_cli.viewer.links import Paged, Query
from vitascope_cli.viewer.rendering import Page, verdict_name

VERDICTS = ("passed", "failed", "invalid", "ungraded", "pending")
LINES_ON_A_PAGE = 60
_TRIALS_ON_A_LINE = 50


class Line(NamedTuple):
    """A task's trials, or as many as a line holds, each with whether it fits the filters."""

    task: TaskKey
    marks: list[TrialMark]
    fits: list[bool]

    @property
    def cause(self) -> str:
        """The commonest cause among those that fit."""
        kinds = [mark.cause for mark in compress(self.marks, self.fits) if mark.cause]
        return mode(kinds) if kinds else ""


class Filters:
    def __init__(self, query: Query, run: Run) -> None:
        verdict = query.choice("verdict", VERDICTS)
        self._verdicts = {v for v in Verdict.values() if verdict in ("", verdict_name(v))}
        self._cause = query["cause"]
        self._task = query["task"].strip().casefold()
        self._must_fail_one_of: list[list[int]] = []
        signals = list(enumerate(run.signals))
        if name := query["signal"]:
            if not (named := [n for n, signal in signals if signal.id == name]):
                raise InputError(f"the run has not been diagnosed with the signal {name!r}")
            self._must_fail_one_of.append(named)
        if cell := query.choice("cell", PLACES):
            self._must_fail_one_of.append([n for n, signal in signals if place_of(signal) == cell])

    def admit_task(self, task: TaskKey) -> bool:
        return not self._task or self._task in f"{task.suite}/{task.id}".casefold()

    def admit(self, mark: TrialMark) -> bool:
        if mark.verdict not in self._verdicts or self._cause not in ("", mark.cause):
            return False
        statuses = mark.signal_standings
        return all(
            any(n < len(statuses) and statuses[n] == SIGNAL_STANDING_FAILED for n in places)
            for places in self._must_fail_one_of
        )


async def run_page(client: AsyncClient, query: Query) -> Page:
    report = await client.rpc.report(query.required("name"), with_task_rows=True)
    lines = _lines(report, Filters(query, report.run))
    signals = sorted(report.signals, key=lambda score: (-score.failed, -score.invalid))
    most = max(report.scores.pass_at, default=0)
    values = {
        "report": report,
        "verdicts": VERDICTS,
        # The powers of two below the most trials, and then that number.
        "ks": sorted({2**power for power in range(most.bit_length())} | {most} - {0}),
        "heat": HeatMap(report),
        "signals": [(score, place_of(score.signal)) for score in signals],
        "causes": causes_by_kind(report),
        "paged": Paged(lines, LINES_ON_A_PAGE, query),
        "fitting": sum(sum(line.fits) for line in lines),
    }
    return Page("run", values)


def causes_by_kind(report: Report) -> dict[str, Cause]:
    return {count.example.cause.kind: count.example.cause for count in report.causes}


def _lines(report: Report, filters: Filters) -> list[Line]:
    lines = []
    for row in report.task_rows:
        if filters.admit_task(row.task):
            for first in range(0, len(row.trials), _TRIALS_ON_A_LINE):
                marks = row.trials[first : first + _TRIALS_ON_A_LINE]
                if any(fits := list(map(filters.admit, marks))):
                    lines.append(Line(row.task, marks, fits))
    return lines
