"""`vitascope report`."""

import click

from vitascope._formats.results.report_json import run_json
from vitascope.v1.orchestrator_pb2 import Run
from vitascope_cli import options
from vitascope_cli.hosting.stack import Connection
from vitascope_cli.options import access
from vitascope_cli.render import show_report, wording
from vitascope_cli.render.leaderboard import show_leaderboard
from vitascope_cli.render.terminal import note, print_json, print_table


@click.command("report", cls=options.AsyncCommand)
@click.argument("runs", nargs=-1, metavar="[RUN]...")
@click.option("--force", is_flag=True, help="Rank runs that differ in more than the agent.")
@click.option(
    "--by",
    metavar="MEASURE",
    help="Break the scores down by tag, or by a measure of `tasks stats`.",
)
@options.as_json
@access.connection()
async def command(
    runs: tuple[str, ...], force: bool, by: str | None, as_json: bool, connection: Connection
) -> None:
    """Show a run's scores, or rank several runs. With no RUN, list the runs."""
    if by and len(runs) != 1:
        raise click.UsageError("--by goes with one run")
    async with connection.open() as client:
        if not runs:
            _list(await client.runs(), as_json=as_json)
        elif len(runs) == 1:
            show_report(await client.report(runs[0], by=by or ""), as_json=as_json)
        else:
            show_leaderboard(await client.rank(runs, force=force), as_json=as_json)


def _list(runs: list[Run], *, as_json: bool) -> None:
    if as_json:
        print_json(list(map(run_json, runs)))
    elif runs:
        rows = [
            (r.name, f"{r.create_time.ToDatetime():%Y-%m-%d %H:%M}", wording.agent(r.settings))
            for r in runs
        ]
        print_table(["Run", "Started (UTC)", "Agent"], rows, text_columns=3)
    else:
        note("There are no runs yet.")
