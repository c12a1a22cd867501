"""Hosting services in this process. Embedded or alone, they are called over gRPC."""

from collections.abc import AsyncIterator, Collection, Mapping, Sequence
from contextlib import AsyncExitStack, aclosing, asynccontextmanager
from dataclasses import dataclass, field
from pathlib import Path
from typing import TYPE_CHECKING

import anyio

from vitascope._core.errors import InputError
from vitascope._domain import TOOL_TIMEOUT_SECONDS
from vitascope._grpc.agent_access import AgentAccess
from vitascope._grpc.channels import service_channel
from vitascope._grpc.credentials import Credentials
from vitascope._grpc.orchestrator import Orchestrator
from vitascope._grpc.rpc import open_channel
from vitascope._grpc.serving import Server, Service, is_local, private_address
from vitascope._llm import ModelCatalog, ModelPool
from vitascope._telemetry.export import exporting_telemetry
from vitascope_cli.options.access import Remote
from vitascope_cli.render.terminal import keep_stdout_for_results

if TYPE_CHECKING:
    from orchestrator.app import Parts
    from orchestrator.clients import Clients
    from orchestrator.store import Store

PEERS = ("world", "user-sim", "judge")
SERVICES = (*PEERS, "orchestrator")


@dataclass(frozen=True)
class Startup:
    """What only the command line may give a service, and never an RPC."""

    catalog: ModelCatalog = field(default_factory=ModelCatalog)
    domain_files: Sequence[Path] = ()
    agents: AgentAccess = field(default_factory=AgentAccess)
    credentials: Credentials = field(default_factory=Credentials)
    """For calls to services in other processes."""
    max_sessions: int | None = None
    worker_timeout: float = 30
    worker_concurrency: int = 1
    tool_timeout: float = TOOL_TIMEOUT_SECONDS


@asynccontextmanager
async def hosting(
    names: Collection[str],
    *,
    startup: Startup,
    store: str = "",
    peers: Mapping[str, str | None] = {},
    public: Server | None = None,
    health: Server | None = None,
    grace: float = 0,
) -> AsyncIterator[str]:
    """Run `names` on a private socket, and give its address. `public` serves them to others.

    `worker` is a name too. A peer with no address is looked for in this process.
    """
    async with AsyncExitStack() as stack:
        private = Server(stack.enter_context(private_address()))
        models = await stack.enter_async_context(aclosing(ModelPool(startup.catalog)))
        services = [_peer_service(name, models, startup) for name in names if name in PEERS]
        own, working = [], None
        if "orchestrator" in names or "worker" in names:
            from orchestrator import app
            from orchestrator.store import Store

            opened = await stack.enter_async_context(aclosing(Store(store)))
            await opened.database.prepare(create=bool(public))  # A bad one is found out now.
            parts = await _parts(stack, opened, private.address, peers, models, startup)
            own = [_example_agent()]
            if "worker" in names:
                working = await app.worker(parts, startup.worker_concurrency, grace)
            else:
                service, working = await app.orchestrator(
                    parts, grace, is_server=bool(public), worker_timeout=startup.worker_timeout
                )
                services.append(service)
        await stack.enter_async_context(private.serving([*services, *own], grace=0))
        if health:
            await stack.enter_async_context(health.serving([], grace=0))
        if public:
            await stack.enter_async_context(public.serving(services, grace))
        if working:  # Trials end first: they need the other services until they do.
            await stack.enter_async_context(working)
        for server in filter(None, (health, public)):
            stack.push_async_callback(server.report_stopping)
        yield private.address


@asynccontextmanager
async def connect(
    store: str, server: Remote | None, startup: Startup | None = None
) -> AsyncIterator[Orchestrator]:
    """The orchestrator at `server`, or else one in this process. That needs `startup` to play."""
    if server:
        async with service_channel(server.address, server.credentials) as channel:
            yield Orchestrator(channel, server.address)
        return
    names = SERVICES if startup else ["orchestrator"]
    if startup:
        keep_stdout_for_results()
    with exporting_telemetry("vitascope"):
        async with (
            hosting(names, startup=startup or Startup(), store=store) as address,
            open_channel(address) as channel,
        ):
            yield Orchestrator(channel, "this process")


@asynccontextmanager
async def embedded_peers(startup: Startup) -> AsyncIterator["Clients"]:
    """World, user simulator and judge, with no orchestrator and no store."""
    from orchestrator.clients import Clients

    keep_stdout_for_results()
    with exporting_telemetry("vitascope"):
        async with hosting(PEERS, startup=startup) as address, open_channel(address) as channel:
            yield Clients.over(channel, channel, channel)


def _peer_service(name: str, models: ModelPool, startup: Startup) -> Service:
    """Each service is imported only by a process that hosts it."""
    if name == "world":
        from world_service.service import WorldService

        return WorldService(startup.domain_files, startup.max_sessions, startup.tool_timeout)
    if name == "user-sim":
        from user_sim_service.service import UserSimService

        return UserSimService(models)
    from judge_service.service import JudgeService

    return JudgeService(models)


def _example_agent() -> Service:
    """It is served and called like any other."""
    from vitascope._example_agent import example
    from vitascope.agent import _AgentService

    return _AgentService(example, accepts_history=True)


def _require_gateway_tls(startup: Startup, peers: Mapping[str, str | None]) -> None:
    """A process may call the services over TLS, and yet have no certificate to serve."""
    access, addresses = startup.agents, filter(None, peers.values())
    uses_tls = startup.credentials.authority or any(a.startswith("grpcs://") for a in addresses)
    if uses_tls and not (access.tools_tls or is_local(f"{access.tools_host}:0")):
        raise InputError(
            f"the services use TLS, so the tool gateway on {access.tools_host} must too: "
            "give --tls-cert and --tls-key"
        )


async def _parts(
    stack: AsyncExitStack,
    store: "Store",
    private: str,
    peers: Mapping[str, str | None],
    models: ModelPool,
    startup: Startup,
) -> "Parts":
    from orchestrator.agents.factory import Agents
    from orchestrator.app import Parts
    from orchestrator.clients import Clients

    _require_gateway_tls(startup, peers)
    channels = [
        service_channel(address, startup.credentials) if address else open_channel(private)
        for address in map(peers.get, PEERS)
    ]
    clients = Clients.over(*[await stack.enter_async_context(channel) for channel in channels])
    group = await stack.enter_async_context(anyio.create_task_group())
    agents = await stack.enter_async_context(
        aclosing(Agents(models, private, startup.agents, group))
    )
    return Parts(store, clients, agents, group, stack)
