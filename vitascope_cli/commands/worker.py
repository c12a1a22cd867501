"""`vitascope worker`."""

from pathlib import Path

import click

from vitascope._grpc.agent_access import AgentAccess
from vitascope._grpc.credentials import Credentials
from vitascope._llm import ModelCatalog
from vitascope_cli import options
from vitascope_cli.hosting import daemon
from vitascope_cli.hosting.stack import PEERS, Startup, hosting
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
async def command(
    concurrency: int,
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
    """Run the trials that an orchestrator queues in a PostgreSQL store. SIGTERM drains."""
    peers = dict(zip(PEERS, (world, user_sim, judge), strict=True))
    startup = Startup(
        ModelCatalog(models),
        domain_files,
        access,
        credentials,
        worker_concurrency=concurrency,
        tool_timeout=tool_timeout,
        rule_files=rule_files,
    )
    health = daemon.health_server(health_listen)
    names = ["worker", *(name for name in PEERS if not peers[name])]
    hosted = hosting(names, startup=startup, store=store, peers=peers, health=health, grace=grace)
    await daemon.until_stopped("worker", hosted, {"health_address": health}, as_json=as_json)
