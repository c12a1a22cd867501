"""Writing to a stream that may have broken."""

import asyncio
from contextlib import suppress
from typing import Any

import grpc


async def send(stream: grpc.aio.StreamStreamCall[Any, Any], request: Any) -> None:
    """Write a message, and ignore a failure: the next read raises the stream's status."""
    with suppress(asyncio.InvalidStateError, grpc.aio.AioRpcError):
        await stream.write(request)
