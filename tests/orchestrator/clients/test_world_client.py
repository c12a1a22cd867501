"""A world's stream is lost at the worst moment."""

import json
from contextlib import asynccontextmanager, suppress

import anyio
import pytest

from orchestrator.clients import WorldClient
from tests.support import samples
from tests.support.harness import load
from vitascope._grpc.rpc import open_channel
from vitascope.v1.trajectory_pb2 import ToolCall
from vitascope_cli.hosting.stack import Startup, hosting

pytestmark = pytest.mark.anyio
MARK = "cut here"


@asynccontextmanager
async def relay(target, cuts):
    """Drops a connection when the mark goes by, as long as `cuts` has any left."""

    async def forward(source, sink, both):
        with suppress(anyio.BrokenResourceError):
            async for data in source:
                if MARK.encode() in data and cuts:
                    cuts.pop()
                    break
                await sink.send(data)
        both.cancel_scope.cancel()

    async def join(caller):
        service = await anyio.connect_unix(target.removeprefix("unix:"))
        async with caller, service, anyio.create_task_group() as both:
            both.start_soon(forward, caller, service, both)
            both.start_soon(forward, service, caller, both)

    listener = await anyio.create_tcp_listener(local_host="127.0.0.1")
    async with listener, anyio.create_task_group() as serving:
        serving.start_soon(listener.serve, join)
        yield f"127.0.0.1:{listener.extra(anyio.abc.SocketAttribute.local_port)}"
        serving.cancel_scope.cancel()


async def test_a_stream_that_breaks_during_a_write_is_opened_again():
    # Too long for the connection's buffers, so the write is still going on at the cut.
    call = ToolCall(tool="no_such_tool", arguments_json=json.dumps({MARK: " " * 2**24}))
    cuts = ["once"]
    async with (
        hosting(["world"], startup=Startup()) as world,
        relay(world, cuts) as address,
        open_channel(address) as channel,
    ):
        with WorldClient(channel).session(load(samples.task()), trial=0, seed=0) as session:
            await session.open()
            assert "no_such_tool" in (await session.call(call)).text
    assert not cuts
