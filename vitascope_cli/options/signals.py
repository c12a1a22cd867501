"""Options that choose signals and their judges."""

from pathlib import Path

import click

from judge_service.signals.llm.definition import read_definition
from vitascope.v1.judge_pb2 import SignalChoice


def _words(given: tuple[str, ...]) -> list[str]:
    return [word.strip() for words in given for word in words.split(",") if word.strip()]


def _choice(_: click.Context, __: click.Parameter, given: tuple[str, ...]) -> SignalChoice:
    """A file is read here and sent whole, since no service reads a file for a caller."""
    choice = SignalChoice()
    for name in _words(given):
        if "." in name or "/" in name:
            choice.definitions_json.append(read_definition(Path(name)).signal().definition_json)
        else:
            choice.ids.append(name)
    return choice


def _routes(_: click.Context, __: click.Parameter, given: tuple[str, ...]) -> dict[str, str]:
    routes: dict[str, str] = {}
    for route in given:
        names, _equals, model = route.partition("=")
        if not (model and _words((names,))):
            raise click.BadParameter("write it as claim_support=local:students/claims")
        for name in _words((names,)):
            if routes.setdefault(name, model) != model:
                raise click.BadParameter(f"{name} has two routes")
    return routes


signals = click.option(
    "--signals",
    "choice",
    multiple=True,
    callback=_choice,
    metavar="A,B",
    help="Ids, files of your own, or rules, models or all.",
)
"""Gives `choice`, which is empty if the option is left out."""
routes = click.option(
    "--route",
    "routes",
    multiple=True,
    callback=_routes,
    metavar="A,B=MODEL",
    help="Another judge for these signals, such as local:DIR. May be repeated.",
)
