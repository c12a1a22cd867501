"""Serves the gateway over gRPC."""

from collections.abc import AsyncIterator
from contextlib import asynccontextmanager

import grpc

from orchestrator.agents.gateway.call_queue import CallQueue, CallQueues, TokenRefused
from vitascope._grpc.rpc import ServicerContext, errors_as_status, metadata_of
from vitascope.v1 import agent_pb2 as pb
from vitascope.v1 import agent_pb2_grpc


class ToolGatewayService(agent_pb2_grpc.ToolGatewayServiceServicer):
    full_name: str = pb.DESCRIPTOR.services_by_name["ToolGatewayService"].full_name

    def __init__(self, queues: CallQueues) -> None:
        self._queues = queues

    def add_to(self, server: grpc.aio.Server) -> None:
        agent_pb2_grpc.add_ToolGatewayServiceServicer_to_server(self, server)

    async def ListTools(
        self, request: pb.ListToolsRequest, context: ServicerContext
    ) -> pb.ListToolsResponse:
        async with self._queue(context) as queue:
            return pb.ListToolsResponse(tools=queue.tools)

    async def CallTool(
        self, request: pb.CallToolRequest, context: ServicerContext
    ) -> pb.CallToolResponse:
        async with self._queue(context) as queue:
            return pb.CallToolResponse(
                result=await queue.call(request.call, request.idempotency_key)
            )

    @asynccontextmanager
    async def _queue(self, context: ServicerContext) -> AsyncIterator[CallQueue]:
        try:
            async with errors_as_status(context):
                yield self._queues.of(metadata_of(context, "authorization"))
        except TokenRefused as refusal:
            await context.abort(grpc.StatusCode.UNAUTHENTICATED, str(refusal))
