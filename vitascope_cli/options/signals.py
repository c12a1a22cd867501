"""Options that choose signals and their judges."""

import click

from vitascope_cli.options import FILE, POSITIVE, comma_separated


def _routes(_: click.Context, __: click.Parameter, given: tuple[str, ...]) -> dict[str, str]:
    routes: dict[str, str] = {}
    for route in given:
        names, _equals, model = route.partition("=")
        if not (model and comma_separated([names])):
            raise click.BadParameter("write it as claim_support=local:students/claims")
        for name in comma_separated([names]):
            if routes.setdefault(name, model) != model:
                raise click.BadParameter(f"{name} has two routes")
    return routes


signals = click.option(
    "--signals",
    multiple=True,
    callback=lambda _, __, given: comma_separated(given),
    metavar="A,B",
    help="Ids, files of your own, or rules, models or all.",
)
teachers = click.option(
    "--teacher",
    "teachers",
    multiple=True,
    callback=lambda _, __, given: comma_separated(given),
    metavar="MODEL",
    help="A model that labels the logs. Give three or more.",
)
items_at_once = click.option(
    "--max-concurrency", type=POSITIVE, default=8, show_default=True, help="Items at once."
)
rule_files = click.option(
    "--rule-file",
    "rule_files",
    multiple=True,
    type=FILE,
    envvar="VITASCOPE_RULE_FILES",
    help="A Python file with rules of your own, for the judge to load. May be repeated.",
)
routes = click.option(
    "--route",
    "routes",
    multiple=True,
    callback=_routes,
    metavar="A,B=MODEL",
    help="Another judge for these signals, such as local:DIR. May be repeated.",
)
