"""`vitascope watch`."""

import click

from vitascope_cli import options
from vitascope_cli.hosting.stack import Connection
from vitascope_cli.options import access
from vitascope_cli.render import conclude


@click.command("watch", cls=options.AsyncCommand)
@click.argument("run")
@options.as_json
@access.connection()
async def command(run: str, as_json: bool, connection: Connection) -> int:
    """Follow a run to its end, and show its report. Ctrl-C leaves the run going."""
    async with connection.open() as client:
        report = await client.wait(run)
    return conclude(report, as_json=as_json, advice="The command that started it resumes it.")
