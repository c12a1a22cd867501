"""`vitascope export`."""

import sys
from pathlib import Path

import click

from vitascope._formats.writing import WRITERS
from vitascope_cli import options
from vitascope_cli.hosting.stack import Connection
from vitascope_cli.options import access


@click.command("export", cls=options.AsyncCommand)
@click.argument("run")
@click.option("--format", "form", type=click.Choice(WRITERS), default="jsonl", show_default=True)
@click.option("--output", "-o", type=options.FILE, help="Write to this file.  [default: stdout]")
@click.option("--json", is_flag=True, expose_value=False, hidden=True)
@access.connection()
async def command(run: str, form: str, output: Path | None, connection: Connection) -> None:
    """Write a run's trials as JSON Lines, CSV, JUnit XML or a VitaBench results file."""
    target = output if output and str(output) != "-" else sys.stdout
    async with connection.open() as client:
        await client.export(run, target, format=form)
