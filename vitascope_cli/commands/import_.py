"""`vitascope import`."""

from pathlib import Path

import click

from orchestrator.importers.vitabench import as_import, read_results
from vitascope._errors import InputError
from vitascope_cli import access_options, options
from vitascope_cli.access_options import Remote
from vitascope_cli.progress import follow
from vitascope_cli.reports import show_report
from vitascope_cli.stack import Startup, connect


@click.command("import")
@click.argument("file", type=options.FILE)
@click.option("--name", required=True, metavar="RUN", help="The name of the new run.")
@options.as_json
@options.store
@access_options.server
@options.asynchronous
async def command(file: Path, name: str, as_json: bool, store: str, server: Remote | None) -> None:
    """Store a VitaBench results file as a run, keeping its verdicts."""
    results = read_results(file)
    as_import(results)
    results.run.name = name
    async with connect(store, server, Startup()) as orchestrator:
        if await orchestrator.has_run(name):
            raise InputError(f"the run {name!r} exists; choose another name")
        await orchestrator.start(results.run, results.tasks, results.imported)
        await follow(orchestrator, name, is_ours=not server)
        show_report(await orchestrator.report(name), as_json=as_json)
