"""`vitascope distill`."""

from contextlib import nullcontext
from pathlib import Path
from typing import Any

import click

from judge_service import api
from vitascope.client import Client
from vitascope_cli import options
from vitascope_cli.hosting.stack import Connection
from vitascope_cli.options import access, signals
from vitascope_cli.render.distillation import print_distillation
from vitascope_cli.render.stages import showing_stages
from vitascope_cli.render.terminal import print_json

_ABOVE_ZERO = click.FloatRange(0, 1e6, min_open=True)


@click.command("distill")
@click.argument("runs", metavar="[RUN]...", nargs=-1)
@click.option(
    "--references",
    multiple=True,
    type=options.FILE,
    help="A gold label file to learn from and to be measured by. May be repeated.",
)
@signals.signals
@signals.teachers
@click.option(
    "--output",
    type=click.Path(file_okay=False, path_type=Path),
    required=True,
    help="A new folder.",
)
@click.option(
    "--student", type=click.Choice(["encoder", "generative"]), default="encoder", show_default=True
)
@click.option("--base", metavar="NAME_OR_DIR", help="The model to start from.")
@click.option("--epochs", type=_ABOVE_ZERO, help="Passes over the training examples.")
@click.option("--batch-size", type=options.POSITIVE, metavar="N", help="Examples in a step.")
@click.option("--learning-rate", type=_ABOVE_ZERO, help="The peak learning rate.")
@click.option("--max-length", type=click.IntRange(16), metavar="TOKENS", help="The longest input.")
@click.option("--max-steps", type=options.POSITIVE, metavar="N", help="In place of --epochs.")
@click.option("--seed", type=click.IntRange(0, 2**31), default=0, show_default=True)
@click.option(
    "--rewordings",
    type=click.IntRange(0, 10),
    default=1,
    show_default=True,
    help="Copies of each log with its last reply reworded.",
)
@click.option(
    "--too-easy",
    type=click.FloatRange(0, 1),
    default=0.95,
    show_default=True,
    metavar="CHANCE",
    help="Drop a log whose right answer the base is this sure of. 1 drops none.",
)
@click.option("--controls", is_flag=True, help="Also measure with swapped evidence, and with none.")
@options.models
@signals.items_at_once
@options.as_json
@access.connection()
@options.log_level
def command(as_json: bool, connection: Connection, **flags: Any) -> None:
    """Train a student on gold labels, or on runs that teachers label. The same command resumes."""
    opened = Client.of(connection.open()) if flags["runs"] else nullcontext()
    with opened as client, showing_stages() as progress:
        result = api.distill(client, store=connection.store or "", progress=progress, **flags)
    (print_json if as_json else print_distillation)(result)
