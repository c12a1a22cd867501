"""The world service's gRPC servicer."""

from collections.abc import AsyncIterator, Sequence
from contextlib import asynccontextmanager
from pathlib import Path

import grpc

from vitascope import _telemetry
from vitascope._core.errors import BusyError, PreconditionError, TaskError
from vitascope._domain import TOOL_TIMEOUT_SECONDS
from vitascope._grpc.rpc import ServicerContext, errors_as_status
from vitascope.v1 import world_pb2 as pb
from vitascope.v1 import world_pb2_grpc
from world_service.hosted import HostedWorld
from world_service.plugins import load_domains
from world_service.registry import Registry


class WorldService(world_pb2_grpc.WorldServiceServicer):
    full_name: str = pb.DESCRIPTOR.services_by_name["WorldService"].full_name

    def __init__(
        self,
        domain_files: Sequence[Path] = (),
        max_sessions: int | None = None,
        tool_timeout: float = TOOL_TIMEOUT_SECONDS,
    ) -> None:
        self._registry = Registry(load_domains(domain_files))
        self._tool_timeout = tool_timeout
        self._max_sessions = max_sessions
        self._open_sessions = 0

    def add_to(self, server: grpc.aio.Server) -> None:
        world_pb2_grpc.add_WorldServiceServicer_to_server(self, server)

    async def DescribeWorld(
        self, request: pb.DescribeWorldRequest, context: ServicerContext
    ) -> pb.DescribeWorldResponse:
        async with errors_as_status(context):
            try:
                world = HostedWorld(self._registry, request.world, self._tool_timeout)
                setting = await world.open("")
                schema = await world.state_schema()
            except TaskError as error:
                problem = pb.Problem(place=error.place, cause=error.cause)
                return pb.DescribeWorldResponse(problem=problem)
            return pb.DescribeWorldResponse(setting=setting, state_schema_json=schema)

    async def Session(  # type: ignore[override]
        self, request_iterator: AsyncIterator[pb.SessionRequest], context: ServicerContext
    ) -> None:
        # No generator, since an abandoned one would hold its place until it was collected.
        world = None
        async with errors_as_status(context), self._counted():
            async for request in request_iterator:
                kind = request.WhichOneof("request")
                with _telemetry.server_span(f"world.{kind}", request.traceparent) as span:
                    if kind == "open" and world is None:
                        world = HostedWorld(self._registry, request.open.world, self._tool_timeout)
                        response = pb.SessionResponse(
                            opened=await world.open(request.open.id_seed),
                            tool_timeout_seconds=world.tool_timeout,
                        )
                    elif kind == "call" and world:
                        response = pb.SessionResponse(result=await world.call(request.call))
                        if response.result.crash:
                            _telemetry.record_error(span, "ToolCrash")
                    elif kind == "snapshot" and world:
                        response = pb.SessionResponse(state_json=await world.snapshot())
                    else:
                        raise PreconditionError("send `open` once, then `call` or `snapshot`")
                await context.write(response)
                if world.is_lost:
                    return

    @asynccontextmanager
    async def _counted(self) -> AsyncIterator[None]:
        if self._open_sessions == self._max_sessions:
            raise BusyError(f"it has {self._max_sessions} sessions open (--max-sessions)")
        self._open_sessions += 1
        try:
            yield
        finally:
            self._open_sessions -= 1
