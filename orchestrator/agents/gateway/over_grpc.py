"""The gateway's gRPC face."""

from collections.abc import AsyncIterator
from contextlib import asynccontextmanager

import grpc

from orchestrator.agents.gateway.pending_calls import Desk, Desks, TokenRefused
from vitascope._grpc.rpc import ServicerContext, errors_as_status, metadata_of
from vitascope.v1 import agent_pb2 as pb
from vitascope.v1 import agent_pb2_grpc


class ToolGatewayService(agent_pb2_grpc.ToolGatewayServiceServicer):
    full_name: str = pb.DESCRIPTOR.services_by_name["ToolGatewayService"].full_name

    def __init__(self, desks: Desks) -> None:
        self._desks = desks

    def add_to(self, server: grpc.aio.Server) -> None:
        agent_pb2_grpc.add_ToolGatewayServiceServicer_to_server(self, server)

    async def ListTools(
        self, request: pb.ListToolsRequest, context: ServicerContext
    ) -> pb.ListToolsResponse:
        async with self._desk(context) as desk:
            return pb.ListToolsResponse(tools=desk.tools)

    async def CallTool(
        self, request: pb.CallToolRequest, context: ServicerContext
    ) -> pb.CallToolResponse:
        async with self._desk(context) as desk:
            return pb.CallToolResponse(
                result=await desk.call(request.call, request.idempotency_key)
            )

    @asynccontextmanager
    async def _desk(self, context: ServicerContext) -> AsyncIterator[Desk]:
        try:
            async with errors_as_status(context):
                yield self._desks.of(metadata_of(context, "authorization"))
        except TokenRefused as refusal:
            await context.abort(grpc.StatusCode.UNAUTHENTICATED, str(refusal))
