"""`vitascope explain`."""

import click

from vitascope._core import trial_status
from vitascope._formats.jsonl.writer import trial_json
from vitascope.v1.trajectory_pb2 import Grade
from vitascope_cli import options
from vitascope_cli.hosting.stack import Connection
from vitascope_cli.options import access
from vitascope_cli.render.explanation import print_explanation
from vitascope_cli.render.terminal import print_json


@click.command("explain", cls=options.AsyncCommand)
@click.argument("run")
@click.argument("task")
@click.argument("trial", type=click.IntRange(0), required=False)
@options.trial_language
@click.option("--full", is_flag=True, help="Show every step and finding, uncut.")
@options.trace_url
@options.as_json
@access.connection()
async def command(
    run: str,
    task: str,
    trial: int | None,
    language: str | None,
    full: bool,
    trace_url: str | None,
    as_json: bool,
    connection: Connection,
) -> None:
    """Show why a trial failed. With no TRIAL, the task's first failure is shown."""
    async with connection.open() as client:
        found = await client.trial(run, task, trial, language=language)
        stored = await client.rpc.run(run)
    grade = trial_status.grade_behind(stored, found.grades) or Grade()
    link = trace_url.replace("{trace_id}", found.trace_id) if trace_url and found.trace_id else None
    if as_json:
        return print_json(trial_json(run, found) | {"trace_url": link})
    return print_explanation(stored, found, grade, link, full=full)
