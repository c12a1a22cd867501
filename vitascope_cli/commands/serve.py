"""`vitascope serve`."""

from dataclasses import replace
from typing import Any

import click

from vitascope._grpc.credentials import Credentials
from vitascope._grpc.serving import Server
from vitascope_cli import options
from vitascope_cli.hosting import daemon
from vitascope_cli.hosting.stack import PEERS, SERVICES, Startup
from vitascope_cli.options.access import take_startup
from vitascope_cli.options.daemon import shared_options

_PORTS = {"orchestrator": 50050, "all": 50050, "world": 50051, "user-sim": 50052, "judge": 50053}


def _local(name: str) -> str:
    return f"127.0.0.1:{_PORTS[name]}"


@click.command("serve")
@click.argument("service", type=click.Choice([*SERVICES, "all"]))
@click.option(
    "--listen",
    metavar="HOST:PORT",
    help="Or unix:PATH. Port 0 is any free one.  [default: the service's port, on loopback]",
)
@click.option("--allow-anonymous", is_flag=True, help="Listen beyond loopback with no token.")
@click.option("--mutual-tls", is_flag=True, help="Callers need a certificate from --tls-ca.")
@click.option(
    "--max-sessions",
    type=options.POSITIVE,
    default=10_000,
    show_default=True,
    metavar="N",
    help="How many worlds may be open at once.",
)
@click.option(
    "--worker-timeout",
    type=click.FloatRange(5, 3600),
    default=Startup.worker_timeout,
    show_default=True,
    metavar="SECONDS",
    help="A worker that is silent for so long is taken for dead.",
)
@shared_options(_local)
@options.asynchronous
async def command(
    service: str,
    listen: str | None,
    allow_anonymous: bool,
    mutual_tls: bool,
    max_sessions: int,
    worker_timeout: float,
    credentials: Credentials,
    **flags: Any,
) -> None:
    """Run one service, or all four, until SIGTERM or Ctrl-C. Prints its address when ready."""
    names = SERVICES if service == "all" else [service]
    peers = {n: at or (None if n in names else _local(n)) for n, at in daemon.peers(flags).items()}
    startup = replace(
        take_startup(flags, reads_models=service != "world"),
        credentials=credentials,
        max_sessions=max_sessions,
        worker_timeout=worker_timeout,
    )
    public = Server(
        listen or _local(service),
        token=credentials.token,
        tls=credentials.for_server(mutual=mutual_tls),
        public_without_token=allow_anonymous,
        is_replica=service in PEERS,
    )
    await daemon.until_stopped(service, names, startup, peers, public, flags)
