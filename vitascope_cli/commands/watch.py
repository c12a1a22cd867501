"""`vitascope watch`."""

import click

from vitascope_cli import options
from vitascope_cli.hosting.stack import connect
from vitascope_cli.options import access
from vitascope_cli.options.access import Remote
from vitascope_cli.render import conclude
from vitascope_cli.render.progress import follow


@click.command("watch")
@click.argument("run")
@options.as_json
@options.store
@access.server
@options.asynchronous
async def command(run: str, as_json: bool, store: str, server: Remote | None) -> int:
    """Follow a run to its end, and show its report. Ctrl-C leaves the run going."""
    async with connect(store, server) as orchestrator:
        await orchestrator.run(run)
        await follow(orchestrator, run, is_ours=False)
        report = await orchestrator.report(run)
    return conclude(report, as_json=as_json, advice="The command that started it resumes it.")
