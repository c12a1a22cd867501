"""`vitascope labels`."""

from typing import Any

import click

from judge_service import api
from vitascope._core.errors import InputError
from vitascope.client import Client
from vitascope_cli import options
from vitascope_cli.hosting.stack import Connection
from vitascope_cli.options import access, signals
from vitascope_cli.render import labels as render
from vitascope_cli.render.stages import showing_stages
from vitascope_cli.render.terminal import note, print_json, say


@click.group("labels")
def command() -> None:
    """Gather gold labels from people, teacher models or injected faults."""


@command.command("export")
@click.argument("run")
@signals.signals
@click.option("--rubric", is_flag=True, help="The criteria that a model judges.")
@click.option(
    "--size", type=options.POSITIVE, default=100, show_default=True, help="Items for each signal."
)
@click.option("--seed", type=int, default=0, show_default=True, help="Seeds the draw.")
@click.option("--output", "-o", type=options.FILE, required=True, help="A .csv or .xlsx file.")
@options.as_json
@access.connection()
def _export(as_json: bool, connection: Connection, **flags: Any) -> None:
    """Draw a blind sample of a run as a sheet for labellers."""
    with Client.of(connection.open()) as client:
        result = api.export_labels(client, warn=note, **flags)
    return print_json(result) if as_json else render.print_exported(result, api.QUORUM)


@command.command("import")
@click.argument("sheets", nargs=-1, metavar="[SHEET]...", type=options.FILE)
@click.option(
    "--expert",
    multiple=True,
    type=options.FILE,
    metavar="SHEET",
    help="A sheet whose answers settle their items. May be repeated.",
)
@click.option(
    "--references",
    type=options.FILE,
    help="The file that the labels go into.  [default: the one nearby with the sheets' items]",
)
@click.option("--by-model", is_flag=True, help="Models filled in these sheets, not people.")
@options.encoding
@options.as_json
@options.store
def _import(as_json: bool, store: str, **flags: Any) -> None:
    """Take labelled sheets back, measure their agreement, and list the disputes."""
    result = api.import_labels(warn=note, **flags)
    (print_json if as_json else render.print_imported)(result)
    render.advise_on_unsettled(result, api.QUORUM, note if as_json else say)


@command.command("plant")
@click.argument("run")
@signals.signals
@click.option("--seed", type=int, default=0, show_default=True, help="Seeds the faults.")
@click.option("--output", "-o", type=options.FILE, required=True, help="The gold label file.")
@options.as_json
@access.connection()
def _plant(as_json: bool, connection: Connection, **flags: Any) -> None:
    """Make gold labels by injecting faults into a run's clean conversations.

    Without --signals, it does so for every signal that it can.
    """
    with Client.of(connection.open()) as client:
        result = api.plant_labels(client, **flags)
    (print_json if as_json else render.print_injected)(result)


@command.command("teach")
@click.argument("run")
@signals.signals
@signals.teachers
@click.option("--output", type=options.FILE, required=True, help="The new gold label file.")
@click.option("--size", type=options.POSITIVE, help="Items for each signal.  [default: all]")
@click.option("--seed", type=int, default=0, show_default=True, help="Seeds the sample.")
@options.models
@signals.items_at_once
@options.as_json
@access.connection()
@options.log_level
def _teach(as_json: bool, connection: Connection, **flags: Any) -> None:
    """Have three or more models label a run's conversations, and keep what they all agree on."""
    with Client.of(connection.open()) as client, showing_stages() as progress:
        result = api.teach_labels(client, progress=progress, **flags)
    (print_json if as_json else render.print_taught)(result)
    if not result["references"]:
        raise InputError(f"the teachers agreed on nothing, so {flags['output']} was not written")
