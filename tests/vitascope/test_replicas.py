"""Balancing over replicas. A name server of the test's own plays a headless Service."""

import sys
from collections import Counter
from contextlib import AsyncExitStack

import anyio
import pytest

from orchestrator.clients import WorldClient
from tests.support import samples
from tests.support.harness import load, open_world
from tests.support.names import name_server
from vitascope._core.errors import InputError, UnavailableError
from vitascope._grpc import retrying, serving
from vitascope._grpc.channels import service_channel
from vitascope._grpc.credentials import Credentials
from vitascope._grpc.serving import Server
from world_service.service import WorldService

pytestmark = pytest.mark.anyio
TASK = load(samples.task())


@pytest.fixture
def names():
    with name_server() as server:
        yield server


@pytest.fixture
async def replicas():
    """Starts a world, and counts in `asked` the descriptions that each has given."""
    async with AsyncExitStack() as stack:

        async def start(listen, **options):
            server = Server(listen, is_replica=True)

            class Counted(WorldService):
                async def DescribeWorld(self, request, context):
                    start.asked[server.address] += 1
                    return await super().DescribeWorld(request, context)

            await stack.enter_async_context(server.serving([Counted(**options)], grace=0))
            return server.address

        start.asked = Counter()
        yield start


async def ask_until_shared(channel, replicas):
    with anyio.fail_after(60):
        while len(replicas.asked) < 2 or min(replicas.asked.values()) < 5:
            await WorldClient(channel).describe(TASK)
            await anyio.sleep(0.02)


async def test_calls_are_spread_over_listed_replicas(replicas):
    addresses = [await replicas("127.0.0.1:0") for _ in range(2)]
    async with service_channel(",".join(addresses), Credentials()) as channel:
        await ask_until_shared(channel, replicas)
    assert set(replicas.asked) == set(addresses)


@pytest.mark.skipif(sys.platform != "linux", reason="needs a second loopback address")
async def test_a_new_replica_is_found_and_open_worlds_stay_open(replicas, names, monkeypatch):
    monkeypatch.setattr(serving, "CONNECTION_AGE_MS", 1000)
    port = (await replicas("127.0.0.1:0")).rpartition(":")[2]
    names.hosts["world"] = ["127.0.0.1"]
    target = names.target("world", port)
    async with service_channel(target, Credentials()) as channel:
        with open_world(channel, TASK) as world:
            before = await world.state()
            stream = world.session._stream
            await replicas(f"127.0.0.2:{port}")
            names.hosts["world"].append("127.0.0.2")
            await ask_until_shared(channel, replicas)
            assert (await world.state(), world.session._stream) == (before, stream)


async def test_a_full_world_refuses_sessions_until_one_ends(replicas, monkeypatch):
    async with service_channel(
        await replicas("127.0.0.1:0", max_sessions=1), Credentials()
    ) as channel:
        with open_world(channel, TASK) as first, open_world(channel, TASK) as second:
            state = await first.state()
            with pytest.raises(UnavailableError, match="--max-sessions"):
                await second.state()
            first.session.close()
            monkeypatch.setattr(retrying, "REPLACEMENT_SECONDS", 30)
            assert await second.state() == state


@pytest.mark.parametrize("address", ["world", "a:1,b:2", "http://world:80", "", "127.0.0.1:99999"])
def test_an_address_that_cannot_be_one_is_refused(address):
    with pytest.raises(InputError, match="expected HOST:PORT"):
        service_channel(address, Credentials())
