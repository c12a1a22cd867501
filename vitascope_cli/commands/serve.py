"""`vitascope serve`."""

from pathlib import Path
from typing import Any

import anyio
import click

from orchestrator.agent_access import AgentAccess
from vitascope._llm import ModelCatalog
from vitascope._telemetry_export import exporting_telemetry
from vitascope_cli import agent_options, options
from vitascope_cli.signals import STOP_SIGNALS, die_at_next_signal
from vitascope_cli.stack import PEERS, SERVICES, Startup, hosting
from vitascope_cli.terminal import print_json, say

_PORTS = {"orchestrator": 50050, "all": 50050, "world": 50051, "user-sim": 50052, "judge": 50053}


def _peer(name: str) -> options.Decorator[Any]:
    return click.option(
        f"--{name}",
        metavar="HOST:PORT",
        help=f"Where the orchestrator finds it.  [default: {_local(name)}]",
    )


def _local(name: str) -> str:
    return f"127.0.0.1:{_PORTS[name]}"


@click.command("serve")
@click.argument("service", type=click.Choice([*SERVICES, "all"]))
@click.option(
    "--listen",
    metavar="HOST:PORT",
    help="On loopback, or unix:PATH. Port 0 is any free one.  [default: the service's port]",
)
@_peer("world")
@_peer("user-sim")
@_peer("judge")
@click.option(
    "--grace",
    type=click.FloatRange(0, 86_400),
    default=30,
    show_default=True,
    metavar="SECONDS",
    help="How long work in progress may go on after SIGTERM.",
)
@options.models
@options.domain_files
@options.as_json
@options.store
@options.log_level
@click.option("--agent", metavar="ADDR", help="The agent that the credentials below are for.")
@agent_options.agent_access
@options.asynchronous
async def command(
    service: str,
    listen: str | None,
    world: str | None,
    user_sim: str | None,
    judge: str | None,
    grace: float,
    models: Path | None,
    domain_files: tuple[Path, ...],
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
    with (
        exporting_telemetry("vitascope" if service == "all" else f"vitascope-{service}"),
        anyio.open_signal_receiver(*STOP_SIGNALS) as signals,
    ):
        async with hosting(
            names,
            listen or _local(service),
            startup=Startup(catalog, domain_files, access),
            store=store,
            peers=peers,
            grace=grace,
        ) as address:
            if as_json:
                print_json({"service": service, "address": address}, indent=None)
            else:
                say(f"{service} is listening on {address}")
            await anext(signals)
            die_at_next_signal()
