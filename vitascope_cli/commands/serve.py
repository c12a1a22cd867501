"""`vitascope serve`."""

from pathlib import Path

import click

from vitascope._grpc.agent_access import AgentAccess
from vitascope._grpc.credentials import Credentials
from vitascope._grpc.serving import Server
from vitascope._llm import ModelCatalog
from vitascope_cli import options
from vitascope_cli.hosting import daemon
from vitascope_cli.hosting.stack import PEERS, SERVICES, Startup, hosting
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
    world: str | None,
    user_sim: str | None,
    judge: str | None,
    health_listen: str | None,
    grace: float,
    models: Path | None,
    domain_files: tuple[Path, ...],
    rule_files: tuple[Path, ...],
    tool_timeout: float,
    credentials: Credentials,
    agent: str | None,
    access: AgentAccess,
    as_json: bool,
    store: str,
) -> None:
    """Run one service, or all four, until SIGTERM or Ctrl-C. Prints its address when ready."""
    names = SERVICES if service == "all" else [service]
    given = dict(zip(PEERS, (world, user_sim, judge), strict=True))
    peers = {name: given[name] or (None if name in names else _local(name)) for name in PEERS}
    catalog = ModelCatalog(None if service == "world" else models)
    public = Server(
        listen or _local(service),
        token=credentials.token,
        tls=credentials.for_server(mutual=mutual_tls),
        public_without_token=allow_anonymous,
        is_replica=service in PEERS,
    )
    health = daemon.health_server(health_listen)
    hosted = hosting(
        names,
        startup=Startup(
            catalog,
            domain_files,
            access,
            credentials,
            max_sessions,
            worker_timeout,
            tool_timeout=tool_timeout,
            rule_files=rule_files,
        ),
        store=store,
        peers=peers,
        public=public,
        health=health,
        grace=grace,
    )
    ready = {"address": public, "health_address": health}
    await daemon.until_stopped(service, hosted, ready, as_json=as_json)
