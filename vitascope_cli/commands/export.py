"""`vitascope export`."""

import sys
from contextlib import nullcontext
from pathlib import Path

import click

from vitascope._formats.writing import WRITERS
from vitascope._io.replacing import replacing
from vitascope._workflows.outputs import require_writable
from vitascope_cli import options
from vitascope_cli.hosting.stack import connect
from vitascope_cli.options import access
from vitascope_cli.options.access import Remote
from vitascope_cli.render.terminal import note


@click.command("export")
@click.argument("run")
@click.option("--format", "form", type=click.Choice(WRITERS), default="jsonl", show_default=True)
@click.option("--output", "-o", type=options.FILE, help="Write to this file.  [default: stdout]")
@click.option("--json", is_flag=True, expose_value=False, hidden=True)
@options.store
@access.server
@options.asynchronous
async def command(
    run: str, form: str, output: Path | None, store: str, server: Remote | None
) -> None:
    """Write a run's trials as JSON Lines, CSV, JUnit XML or a VitaBench results file."""
    output = None if str(output) == "-" else output
    if output:
        require_writable(output, store)
    async with connect(store, server) as orchestrator:
        await orchestrator.run(run)
        with replacing(output) if output else nullcontext(sys.stdout) as stream:
            if notice := await WRITERS[form](orchestrator, run, stream):
                note(notice)
