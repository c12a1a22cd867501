"""`vitascope import`."""

import shlex
from collections.abc import Sequence
from dataclasses import asdict
from pathlib import Path

import click

from vitascope._core.errors import InputError
from vitascope._formats.common.records import Problem
from vitascope._formats.reading import Imported, read_logs
from vitascope._formats.results.report_json import report_json
from vitascope_cli import exit_status, options
from vitascope_cli.hosting.stack import Startup, connect
from vitascope_cli.options import access
from vitascope_cli.options.access import Remote
from vitascope_cli.render import missing_results, show_report
from vitascope_cli.render.progress import RunStoppedError, follow
from vitascope_cli.render.terminal import note, print_json

_MOST_PROBLEMS_SHOWN = 20


@click.command("import")
@click.argument("files", metavar="FILE...", type=options.FILE, nargs=-1, required=True)
@click.option("--name", required=True, metavar="RUN", help="The name of the new run.")
@options.encoding
@options.as_json
@options.store
@access.server
def command(
    files: tuple[Path, ...],
    name: str,
    encoding: str,
    as_json: bool,
    store: str,
    server: Remote | None,
) -> int | None:
    """Store other tools' logs and results as a run, keeping their verdicts.

    Reads logs of messages, the results of VitaBench, tau-bench and tau2, and OpenTelemetry or
    Langfuse traces, plain or gzipped. A bad record is reported and left out.
    """
    # Outside the event loop, where Ctrl-C would have to wait for it.
    imported = read_logs(files, encoding)
    imported.submission.run.name = name
    return _store_and_show(imported=imported, as_json=as_json, store=store, server=server)


@options.asynchronous
async def _store_and_show(
    imported: Imported, as_json: bool, store: str, server: Remote | None
) -> int:
    submission, name = imported.submission, imported.submission.run.name
    async with connect(store, server, Startup()) as orchestrator:
        if await orchestrator.has_run(name):
            raise InputError(f"the run {name!r} exists; choose another name")
        await orchestrator.start(submission.run, submission.tasks, submission.imported)
        try:
            await follow(orchestrator, name, is_ours=not server)
        except RunStoppedError as error:
            note(f"Error: {error}")
        report = await orchestrator.report(name)
    if as_json:
        read = {
            "skipped": len(imported.problems),
            "problems": list(map(asdict, imported.problems)),
            "warnings": list(map(asdict, imported.warnings)),
        }
        print_json(report_json(report) | read)
    else:
        show_report(report, as_json=False)
    _note_problems("Bad records left out", imported.problems)
    _note_problems("Warnings", imported.warnings)
    if all(missing_results(report, score) <= score.invalid for score in report.signals):
        return exit_status.DONE
    note(
        f"\nAll is stored, but not yet diagnosed. To go on: vitascope diagnose {shlex.quote(name)}"
    )
    return exit_status.INCOMPLETE


def _note_problems(heading: str, problems: Sequence[Problem]) -> None:
    if problems:
        note(f"\n{heading}: {len(problems)}")
    for problem in problems[:_MOST_PROBLEMS_SHOWN]:
        note(f"  {problem}")
    if len(problems) > _MOST_PROBLEMS_SHOWN:
        note(f"  and {len(problems) - _MOST_PROBLEMS_SHOWN} more, which --json lists")
