"""`vitascope migrate`."""

import click

from orchestrator.api import migrate
from vitascope_cli import options
from vitascope_cli.render.terminal import print_json, say


@click.command("migrate", cls=options.AsyncCommand)
@options.as_json
@options.store
async def command(as_json: bool, store: str) -> None:
    """Make the store, or bring it up to this version's format. Opening it does that too."""
    done = await migrate(store)
    if as_json:
        print_json(done)
    else:
        say(f"The store {done['store']} has format {done['format']}.")
