"""Serves the gateway over MCP's streamable HTTP. It needs the `mcp` extra."""

import json
import ssl
from collections.abc import AsyncIterator, Iterator
from contextlib import asynccontextmanager, contextmanager
from typing import Any

import anyio
import mcp_types as types
import uvicorn
from mcp.server.context import ServerRequestContext
from mcp.server.lowlevel import Server
from mcp.server.streamable_http_manager import StreamableHTTPSessionManager
from starlette.datastructures import Headers
from starlette.responses import PlainTextResponse
from starlette.types import Receive, Scope, Send

from orchestrator.agents.gateway.call_queue import CallQueues, TokenRefused
from vitascope._core.errors import InputError
from vitascope._core.text import to_json, well_formed
from vitascope._grpc.serving import listening_socket
from vitascope.v1 import trajectory_pb2 as pb

_Context = ServerRequestContext[Any, Any]


class _Http(uvicorn.Server):
    @contextmanager
    def capture_signals(self) -> Iterator[None]:
        """Leave signals to the command."""
        yield


@asynccontextmanager
async def serving_mcp(
    queues: CallQueues, host: str, port: int, tls: ssl.SSLContext | None
) -> AsyncIterator[int]:
    sessions = StreamableHTTPSessionManager(_server(queues), json_response=True, stateless=True)

    async def app(scope: Scope, receive: Receive, send: Send) -> None:
        try:
            queues.of(Headers(scope=scope).get("authorization", ""))
        except TokenRefused as refusal:
            await PlainTextResponse(str(refusal), 401)(scope, receive, send)
        else:
            await sessions.handle_request(scope, receive, send)

    config = uvicorn.Config(
        app, lifespan="off", ws="none", log_config=None, timeout_graceful_shutdown=1
    )
    config.load()
    config.ssl = tls  # It takes a ready context as an argument only from 0.47.
    http = _Http(config)
    with listening_socket(f"{host}:{port}") as listener:
        async with sessions.run(), anyio.create_task_group() as group:
            group.start_soon(http.serve, [listener])
            try:
                yield listener.getsockname()[1]
            finally:
                http.should_exit = True


def _server(queues: CallQueues) -> Server[Any]:
    async def list_tools(context: _Context, _: object) -> types.ListToolsResult:
        queue = queues.of(_header(context, "authorization"))
        return types.ListToolsResult(tools=[_described(tool) for tool in queue.tools])

    async def call_tool(
        context: _Context, request: types.CallToolRequestParams
    ) -> types.CallToolResult:
        call = pb.ToolCall(
            tool=well_formed(request.name), arguments_json=to_json(request.arguments or {})
        )
        key = dict(context.meta or {}).get("idempotency_key") or _header(context, "idempotency-key")
        try:
            result = await queues.of(_header(context, "authorization")).call(call, str(key))
            text, failed = result.text, result.outcome != pb.OUTCOME_OK
        except (InputError, TokenRefused) as error:
            text, failed = str(error), True
        return types.CallToolResult(content=[types.TextContent(text=text)], is_error=failed)

    server: Server[Any] = Server("vitascope", on_list_tools=list_tools, on_call_tool=call_tool)
    server.middleware.clear()  # It would add a second `execute_tool` span for each call.
    return server


def _header(context: _Context, name: str) -> str:
    return str(context.request.headers.get(name, "")) if context.request else ""


def _described(tool: pb.Tool) -> types.Tool:
    hints = types.ToolAnnotations(
        read_only_hint=tool.kind != pb.TOOL_KIND_WRITE, destructive_hint=tool.irreversible
    )
    return types.Tool(
        name=tool.name,
        description=tool.description,
        input_schema=json.loads(tool.parameters_json),
        annotations=hints,
    )
