"""Several runs ranked, with thinking and non-thinking agents apart."""

from collections.abc import Sequence

from vitascope._core.wording import dollars
from vitascope._formats.results.report_json import report_json
from vitascope._workflows.comparing import Leaderboard
from vitascope.v1.orchestrator_pb2 import Report
from vitascope_cli.render import wording
from vitascope_cli.render.terminal import print_json, print_table, say
from vitascope_cli.render.wording import interval, rate

_BOARDS = {"non_thinking": "Non-thinking agents", "thinking": "Thinking agents"}


def show_leaderboard(leaderboard: Leaderboard, *, as_json: bool) -> None:
    boards: dict[str, list[Report]] = {board: getattr(leaderboard, board) for board in _BOARDS}
    reports, unlike = leaderboard.non_thinking + leaderboard.thinking, leaderboard.differences
    if as_json:
        ranked = {board: list(map(report_json, runs)) for board, runs in boards.items()}
        print_json(ranked | {"differences": unlike})
        return
    if unlike:
        say(f"These runs differ in more than the agent: {', '.join(unlike)}.", "yellow")
    else:
        first = reports[0]
        say(f"Tasks   {first.scores.tasks:,} of {wording.suites(first)}")
        say(f"User    {wording.user(first.run.settings)}")
        say(f"Judge   {wording.grader(first.run.settings)}")
    # Pass@k grows with k, so every run is shown at the same one.
    k = min(report.run.settings.num_trials for report in reports)
    for board, runs in boards.items():
        if runs:
            say(f"\n{_BOARDS[board]}", "bold")
            _print_board(runs, k)


def _print_board(reports: Sequence[Report], k: int) -> None:
    rows = []
    for report in reports:
        scores, agent = report.scores, report.run.settings.agent
        rows.append(
            (
                report.run.name,
                f"{agent.model.name or agent.kind} {agent.version}".strip(),
                rate(scores.avg),
                interval(scores.avg),
                rate(scores.pass_at.get(k)),
                rate(scores.pass_hat.get(k)),
                rate(report.state_match),
                f"{scores.counts.passed + scores.counts.failed:,}/{scores.counts.planned:,}",
                dollars(report.usage.agent),
            )
        )
    headers = [
        "Run",
        "Agent",
        "Avg",
        "95% interval",
        f"Pass@{k}",
        f"Pass^{k}",
        "State",
        "Results",
        "Agent cost",
    ]
    print_table(headers, rows, text_columns=2)
    for report in reports:
        if report.agent_outages.reported:
            say(f"{report.run.name}: {wording.outages(report.agent_outages)}", "yellow")
        scores = report.scores
        if scores.worst_case != scores.best_case:
            worst, best = wording.percent(scores.worst_case), wording.percent(scores.best_case)
            say(
                f"{report.run.name} lacks results: Avg is {worst} at worst and {best} at best.",
                "yellow",
            )
