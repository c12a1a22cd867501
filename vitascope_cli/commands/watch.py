"""`vitascope watch`."""

import click

from vitascope_cli import access_options, options
from vitascope_cli.access_options import Remote
from vitascope_cli.progress import follow
from vitascope_cli.reports import conclude
from vitascope_cli.stack import connect


@click.command("watch")
@click.argument("run")
@options.as_json
@options.store
@access_options.server
@options.asynchronous
async def command(run: str, as_json: bool, store: str, server: Remote | None) -> int:
    """Follow a run to its end, and show its report. Ctrl-C leaves the run going."""
    async with connect(store, server) as orchestrator:
        await orchestrator.run(run)
        await follow(orchestrator, run, is_ours=False)
        report = await orchestrator.report(run)
    return conclude(report, as_json=as_json, advice="The command that started it resumes it.")
