"""`vitascope serve`."""

from typing import Any

import click

from vitascope._grpc.serving import Server
from vitascope_cli import options
from vitascope_cli.commands import daemon
from vitascope_cli.hosting.stack import PEERS, SERVICES, Startup
from vitascope_cli.options.access import take_startup

_PORTS = {"orchestrator": 50050, "all": 50050, "world": 50051, "user-sim": 50052, "judge": 50053}


def _local(name: str) -> str:
    return f"127.0.0.1:{_PORTS[name]}"


@click.command("serve", cls=options.AsyncCommand)
@click.argument("service", type=click.Choice([*SERVICES, "all"]))
@click.option(
    "--listen",
    metavar="HOST:PORT",
    help="Or unix:PATH. Port 0 is any free one.  [default: the service's port, on loopback]",
)
@click.option("--allow-anonymous", is_flag=True, help="Listen beyond loopback with no token.")
@click.option("--mutual-tls", is_flag=True, help="Callers need a certificate from --tls-ca.")
@options.count(
    "--max-sessions", "How many worlds may be open at once.", default=10_000, show_default=True
)
@click.option(
    "--worker-timeout",
    type=click.FloatRange(5, 3600),
    default=Startup.worker_timeout,
    show_default=True,
    metavar="SECONDS",
    help="A worker that is silent for so long is taken for dead.",
)
@daemon.shared_options(_local)
async def command(
    service: str, listen: str | None, allow_anonymous: bool, mutual_tls: bool, **flags: Any
) -> None:
    """Run one service, or all four, until SIGTERM or Ctrl-C. Prints its address when ready."""
    names = SERVICES if service == "all" else [service]
    peers = {n: at or (None if n in names else _local(n)) for n, at in daemon.peers(flags).items()}
    startup = take_startup(flags, reads_models=service != "world")
    public = Server(
        listen or _local(service),
        token=startup.credentials.token,
        tls=startup.credentials.for_server(mutual=mutual_tls),
        public_without_token=allow_anonymous,
        is_replica=service in PEERS,
    )
    await daemon.until_stopped(service, names, startup, peers, public, flags)
