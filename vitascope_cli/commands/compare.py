"""`vitascope compare`."""

import click

from vitascope._workflows import comparing
from vitascope._workflows.comparing import SignalGate
from vitascope_cli import options
from vitascope_cli.hosting.stack import connect
from vitascope_cli.options import access
from vitascope_cli.options.access import Remote


@click.command("compare")
@click.argument("base")
@click.argument("candidate")
@click.option(
    "--max-drop",
    callback=comparing.share,
    metavar="SHARE",
    help="Be a gate that allows this drop, such as 0.05 or 5%. Exits 0, 1 or 3.",
)
@comparing.signal_gate
@click.option("--force", is_flag=True, help="Compare runs that differ in more than the agent.")
@options.as_json
@options.store
@access.server
@options.asynchronous
async def command(
    base: str,
    candidate: str,
    max_drop: float | None,
    gate: SignalGate,
    force: bool,
    as_json: bool,
    store: str,
    server: Remote | None,
) -> int:
    """Pair two runs by task, and say whether CANDIDATE is worse than BASE."""
    async with connect(store, server) as orchestrator:
        found = await comparing.compare(
            orchestrator, base, candidate, gate, max_drop=max_drop, force=force
        )
    return comparing.show(found, as_json=as_json)
