"""Hosting services in this process. Embedded or alone, they are called over gRPC."""

import tempfile
from collections.abc import AsyncIterator, Collection, Mapping, Sequence
from contextlib import AsyncExitStack, aclosing, asynccontextmanager
from dataclasses import dataclass, field
from pathlib import Path
from typing import TYPE_CHECKING

import anyio
import grpc

from orchestrator.agent_access import AgentAccess
from vitascope._client import Orchestrator
from vitascope._llm import ModelCatalog, ModelPool
from vitascope._rpc import open_channel
from vitascope._serving import Server, Service
from vitascope._telemetry_export import exporting_telemetry

if TYPE_CHECKING:
    from orchestrator.clients import Clients
    from orchestrator.runs import Runs

PEERS = ("world", "user-sim", "judge")
SERVICES = (*PEERS, "orchestrator")
# The path of a Unix socket may be only about 100 bytes long.
_LONGEST_SOCKET_FOLDER = 60


@dataclass(frozen=True)
class Startup:
    """What only the command line may give a service, and never an RPC."""

    catalog: ModelCatalog = field(default_factory=ModelCatalog)
    domain_files: Sequence[Path] = ()
    agents: AgentAccess = field(default_factory=AgentAccess)


@asynccontextmanager
async def hosting(
    names: Collection[str],
    listen: str,
    *,
    startup: Startup,
    store: str = "",
    peers: Mapping[str, str | None] = {},
    grace: float = 0,
) -> AsyncIterator[str]:
    """Serve `names`, and give the address. A peer with no address is looked for in this process."""
    server = Server(listen)
    async with AsyncExitStack() as stack:
        models = await stack.enter_async_context(aclosing(ModelPool(startup.catalog)))
        services = [_peer_service(name, models, startup) for name in names if name in PEERS]
        runs = None
        if "orchestrator" in names:
            addresses = [peers.get(name) or server.address for name in PEERS]
            own, runs = await _orchestrator(
                stack, store, [*addresses, server.address], models, startup.agents
            )
            services += own
        await stack.enter_async_context(server.serving(services, grace))
        if runs:  # Runs end first: they need the other services until they do.
            stack.push_async_callback(runs.stop_all, grace)
            stack.push_async_callback(server.report_stopping)
        yield server.address


@asynccontextmanager
async def connect(
    store: str, server: str | None, startup: Startup | None = None
) -> AsyncIterator[Orchestrator]:
    """The orchestrator at `server`, or else one in this process. That needs `startup` to play."""
    if server:
        async with open_channel(server) as channel:
            yield Orchestrator(channel, server)
        return
    names = SERVICES if startup else ["orchestrator"]
    async with _embedded(names, startup or Startup(), store) as channel:
        yield Orchestrator(channel, "this process")


@asynccontextmanager
async def embedded_peers(startup: Startup) -> AsyncIterator["Clients"]:
    """World, user simulator and judge, with no orchestrator and no store."""
    from orchestrator.clients import Clients

    async with _embedded(PEERS, startup) as channel:
        yield Clients.over(channel, channel, channel)


@asynccontextmanager
async def _embedded(
    names: Collection[str], startup: Startup, store: str = ""
) -> AsyncIterator[grpc.aio.Channel]:
    parent = tempfile.gettempdir()
    parent = parent if len(parent.encode()) <= _LONGEST_SOCKET_FOLDER else "/tmp"
    # Only its owner can enter the folder, which keeps the socket private.
    with exporting_telemetry("vitascope"), tempfile.TemporaryDirectory(dir=parent) as folder:
        listen = f"unix:{Path(folder, 'socket')}"
        async with (
            hosting(names, listen, startup=startup, store=store),
            open_channel(listen) as channel,
        ):
            yield channel


def _peer_service(name: str, models: ModelPool, startup: Startup) -> Service:
    """Each service is imported only by a process that hosts it."""
    if name == "world":
        from world_service.service import WorldService

        return WorldService(startup.domain_files)
    if name == "user-sim":
        from user_sim_service.service import UserSimService

        return UserSimService(models)
    from judge_service.service import JudgeService

    return JudgeService(models)


async def _orchestrator(
    stack: AsyncExitStack,
    location: str,
    addresses: Sequence[str],
    models: ModelPool,
    access: AgentAccess,
) -> tuple[list[Service], "Runs"]:
    """With the example agent, which it serves and calls like any other."""
    from orchestrator.agents import Agents
    from orchestrator.clients import Clients
    from orchestrator.runs import Runs
    from orchestrator.service import OrchestratorService
    from orchestrator.store import Store
    from vitascope._example_agent import example
    from vitascope.agent import _AgentService

    store = await stack.enter_async_context(aclosing(Store(location)))
    await store.runs()  # So that a file which is no store is found out at the start.
    *peers, own = addresses
    world, user, judge = [await stack.enter_async_context(open_channel(a)) for a in peers]
    clients = Clients.over(world, user, judge)
    group = await stack.enter_async_context(anyio.create_task_group())
    agents = await stack.enter_async_context(aclosing(Agents(models, own, access, group)))
    runs = Runs(store, clients, agents, group)
    return [OrchestratorService(store, runs), _AgentService(example, accepts_history=True)], runs
