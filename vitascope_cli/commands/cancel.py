"""`vitascope cancel`."""

import click

from vitascope_cli import options
from vitascope_cli.hosting.stack import Connection
from vitascope_cli.options import access
from vitascope_cli.render.terminal import note


@click.command("cancel", cls=options.AsyncCommand)
@click.argument("run")
@access.connection()
async def command(run: str, connection: Connection) -> None:
    """Stop a server's work on a run. Finished trials are kept, and the run can be resumed."""
    async with connection.open() as client:
        await client.cancel(run)
    note(f"The run {run} is not going on now. If it is unfinished, its command resumes it.")
