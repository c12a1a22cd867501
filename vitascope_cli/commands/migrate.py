"""`vitascope migrate`."""

from contextlib import aclosing

import click

from orchestrator.store import Store
from orchestrator.store.schema import REVISION
from vitascope_cli import options
from vitascope_cli.render.terminal import print_json, say


@click.command("migrate")
@options.as_json
@options.store
@options.asynchronous
async def command(as_json: bool, store: str) -> None:
    """Make the store, or bring it up to this version's format. Opening it does that too."""
    async with aclosing(Store(store)) as opened:
        await opened.open()
    if as_json:
        return print_json({"store": opened.database.label, "format": REVISION})
    return say(f"The store {opened.database.label} has format {REVISION}.")
