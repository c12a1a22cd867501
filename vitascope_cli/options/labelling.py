"""Options of the commands that gather gold labels, calibrate and distil."""

import click

from vitascope_cli.options import POSITIVE


def _names(_: click.Context, __: click.Parameter, given: tuple[str, ...]) -> list[str]:
    return [name.strip() for names in given for name in names.split(",") if name.strip()]


signals = click.option(
    "--signals",
    multiple=True,
    callback=_names,
    metavar="A,B",
    help="Ids, files of your own, or rules, models or all.",
)
teachers = click.option(
    "--teacher",
    "teachers",
    multiple=True,
    callback=_names,
    metavar="MODEL",
    help="A model that labels the logs. Give three or more.",
)
max_concurrency = click.option(
    "--max-concurrency", type=POSITIVE, default=8, show_default=True, help="Items at once."
)
