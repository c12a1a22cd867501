"""A trial's tools at an address, for agents whose tool client cannot use the stream."""

from collections.abc import Iterator, Sequence
from contextlib import AsyncExitStack, contextmanager
from importlib.util import find_spec

import anyio
from anyio.abc import TaskGroup, TaskStatus

from orchestrator.agents.gateway.call_queue import CallQueue, CallQueues, Inbox
from orchestrator.agents.gateway.over_grpc import ToolGatewayService
from vitascope._grpc.agent_access import AgentAccess
from vitascope._grpc.serving import Server
from vitascope.v1.agent_pb2 import ToolAccess
from vitascope.v1.trajectory_pb2 import Tool


class Gateway:
    """Listens only once a run has an agent that may need it."""

    def __init__(self, access: AgentAccess, group: TaskGroup) -> None:
        self._access = access
        self._group = group
        self._queues = CallQueues()
        self._starting = anyio.Lock()
        self._closed = anyio.Event()
        self._addresses: ToolAccess | None = None

    async def start(self) -> None:
        async with self._starting:
            self._addresses = self._addresses or await self._group.start(self._serve)

    def close(self) -> None:
        self._closed.set()

    @contextmanager
    def open_queue(
        self, tools: Sequence[Tool], inbox: Inbox
    ) -> Iterator[tuple[CallQueue, ToolAccess]]:
        """Open a trial's queue of calls, with a token that is good during the block."""
        with self._queues.opened(tools, inbox) as (token, queue):
            access = ToolAccess(token=token)
            access.MergeFrom(self._addresses or ToolAccess())
            yield queue, access

    async def _serve(self, task_status: TaskStatus[ToolAccess]) -> None:
        access, tls = self._access, self._access.tools_tls
        host = access.advertised_host or access.tools_host
        async with AsyncExitStack() as stack:
            # Each call is checked against its own trial's token.
            server = Server(
                f"{access.tools_host}:{access.tools_port}",
                tls=tls.for_grpc if tls else None,
                public_without_token=True,
            )
            await stack.enter_async_context(
                server.serving([ToolGatewayService(self._queues)], grace=0)
            )
            addresses = ToolAccess(grpc_address=f"{host}:{server.address.rpartition(':')[2]}")
            if tls:
                addresses.tls.CopyFrom(tls.for_agent)
            # Other software may have brought mcp 1, which has no `mcp_types` and cannot serve.
            if find_spec("mcp") and find_spec("mcp_types"):
                from orchestrator.agents.gateway.over_mcp import serving_mcp

                port = await stack.enter_async_context(
                    serving_mcp(
                        self._queues,
                        access.tools_host,
                        access.mcp_port,
                        tls.for_http if tls else None,
                    )
                )
                addresses.mcp_url = f"{'https' if tls else 'http'}://{host}:{port}/mcp"
            task_status.started(addresses)
            await self._closed.wait()
