"""`vitascope worker`."""

from dataclasses import replace
from typing import Any

import click

from vitascope._grpc.credentials import Credentials
from vitascope_cli import options
from vitascope_cli.hosting import daemon
from vitascope_cli.options.access import take_startup
from vitascope_cli.options.daemon import shared_options


@click.command("worker")
@click.option(
    "--concurrency",
    type=options.POSITIVE,
    default=64,
    show_default=True,
    metavar="N",
    help="Trials at once in this worker.",
)
@shared_options(lambda _: "in this process")
@options.asynchronous
async def command(concurrency: int, credentials: Credentials, **flags: Any) -> None:
    """Run the trials that an orchestrator queues in a PostgreSQL store. SIGTERM drains."""
    startup = replace(take_startup(flags), credentials=credentials, worker_concurrency=concurrency)
    peers = daemon.peers(flags)
    names = ["worker", *(name for name, address in peers.items() if not address)]
    await daemon.until_stopped("worker", names, startup, peers, None, flags)
