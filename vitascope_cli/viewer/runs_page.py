"""The runs, ranked wherever their scores compare."""

from typing import NamedTuple

from vitascope._analysis.comparability import require_comparable
from vitascope.client import AsyncClient
from vitascope.v1.orchestrator_pb2 import Report
from vitascope_cli.viewer.links import Paged, Query
from vitascope_cli.viewer.rendering import Page

# Each run on the page costs a report.
RUNS_ON_A_PAGE = 40


class Board(NamedTuple):
    ranked: list[tuple[int, Report]]
    k: int
    """Pass@k grows with k, so every run is shown at the same one."""


async def runs_page(client: AsyncClient, query: Query) -> Page:
    runs = (await client.runs())[::-1]
    paged = Paged(runs, RUNS_ON_A_PAGE, query)
    reports = [await client.rpc.report(run.name) for run in paged.shown]
    groups = _comparable_groups(reports)
    boards = list(map(_board, groups))
    ranked = {report.run.name for board in boards for _, report in board.ranked}
    others = [(None, report) for report in reports if report.run.name not in ranked]
    newest = [report.run for report in groups[0]] if groups else runs
    return Page(
        "runs", {"runs": runs, "newest": newest, "boards": boards, "others": others, "paged": paged}
    )


def _comparable_groups(reports: list[Report]) -> list[list[Report]]:
    groups: list[list[Report]] = []
    for report in reports:
        if report.scores.avg.tasks:
            if group := next((group for group in groups if _are_rivals(group[0], report)), None):
                group.append(report)
            else:
                groups.append([report])
    return [group for group in groups if len(group) > 1]


def _are_rivals(one: Report, other: Report) -> bool:
    think_alike = one.run.settings.agent.enable_think == other.run.settings.agent.enable_think
    return think_alike and not require_comparable([one, other], force=True)


def _board(reports: list[Report]) -> Board:
    """Rank runs. Those with the same score share a rank."""
    ordered = sorted(reports, key=lambda report: -report.scores.avg.value)
    scores = [round(report.scores.avg.value, 9) for report in ordered]
    ranks = [scores.index(score) + 1 for score in scores]
    k = min(max(report.scores.pass_at) for report in reports)
    return Board(list(zip(ranks, ordered, strict=True)), k)
