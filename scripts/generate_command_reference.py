"""Write the manual's page on commands: `generate_command_reference.py [FILE]`."""

import inspect
import sys
from collections import Counter
from collections.abc import Iterator
from pathlib import Path

import click

from vitascope_cli.main import _vitascope

PAGE = Path(__file__).resolve().parent.parent / "docs" / "reference" / "commands.md"
SHARED_BY = 3
"""An option that so many commands have is described once, at the end."""
INTRODUCTION = """\
# Commands

`make docs` generates this page from the commands. No command prompts for input, and with `--json`
a command prints only JSON on stdout.

| Exit status | Meaning |
|---|---|
| 0 | The command finished, whatever the score |
| 1 | A check or a gate failed |
| 2 | A file, name or flag was wrong, or a model or agent failed its first request |
| 3 | Some trials have no result, a gate was inconclusive, or a service or the store failed |"""


def commands(context: click.Context) -> Iterator[click.Context]:
    group = context.command
    if not isinstance(group, click.Group):
        yield context
        return
    for name in group.list_commands(context):
        if (command := group.get_command(context, name)) and not command.hidden:
            yield from commands(click.Context(command, context, name))


def options(context: click.Context) -> Iterator[tuple[str, str]]:
    """Each option's name, and the list item that describes it."""
    for option in context.command.params:
        if isinstance(option, click.Option) and (record := option.get_help_record(context)):
            text, _, stated_default = (option.help or "").partition("  [default: ")
            default = stated_default[:-1] or option.get_help_extra(context).get("default")
            variables = [option.envvar] if isinstance(option.envvar, str) else option.envvar
            sentences = [
                text,
                "Required." if option.required else "",
                f"Default: {default}." if default else "",
                f"Variable: `{'` or `'.join(variables)}`." if variables else "",
            ]
            name = max(option.opts, key=len)
            yield name, f"- `{record[0]}`: {' '.join(filter(None, sentences))}".rstrip(": ")


def paragraphs() -> Iterator[str]:
    root = click.Context(_vitascope, info_name="vitascope", show_default=True)
    found = {context: list(options(context)) for context in commands(root)}
    uses = Counter(option for listed in found.values() for option in listed)
    shared = [option for option, count in uses.items() if count >= SHARED_BY]
    yield INTRODUCTION
    for context, listed in found.items():
        arguments = context.command.collect_usage_pieces(context)[1:]
        yield f"## {context.command_path.removeprefix('vitascope ')}"
        yield f"`{' '.join([context.command_path, *arguments])}`"
        yield inspect.cleandoc(context.command.help or "")
        yield "\n".join(item for name, item in listed if (name, item) not in shared)
        if names := [f"`{name}`" for name, item in listed if (name, item) in shared]:
            yield f"[Shared options](#shared-options): {', '.join(names)}."
    yield "## Shared options"
    yield "\n".join(item for _, item in shared)


if __name__ == "__main__":
    page = Path(sys.argv[1]) if sys.argv[1:] else PAGE
    page.write_text("\n\n".join(filter(None, paragraphs())) + "\n", encoding="utf-8")
