"""Who waits for a service that is away, and for how long."""

from contextlib import asynccontextmanager
from itertools import count
from types import SimpleNamespace

import anyio
import grpc
import pytest

from orchestrator.clients.retrying import Peer
from vitascope._core import backoff
from vitascope._core.errors import UnavailableError
from vitascope._grpc import retrying
from vitascope._grpc.orchestrator import Orchestrator
from vitascope._grpc.rpc import open_channel
from vitascope._grpc.serving import Server
from vitascope.client import Client
from vitascope.v1 import orchestrator_pb2 as pb
from vitascope.v1 import orchestrator_pb2_grpc

pytestmark = pytest.mark.anyio


@pytest.fixture
def clock(monkeypatch):
    """The real delays, on a clock that only pauses and tries move."""
    clock = SimpleNamespace(now=0.0, monotonic=lambda: clock.now)

    async def sleep(seconds):
        clock.now += seconds

    monkeypatch.undo()
    assert backoff.FIRST_DELAY_SECONDS == 0.5
    monkeypatch.setattr(retrying, "time", clock)
    monkeypatch.setattr(retrying, "anyio", SimpleNamespace(sleep=sleep))
    return clock


async def seconds_to_fail(method, clock, each_try=0):
    async def call():
        clock.now += each_try
        raise UnavailableError("it is away")

    began = clock.now
    with pytest.raises(UnavailableError, match="it is away"):
        await method(call)
    return clock.now - began


async def answer():
    return "here"


async def test_a_service_that_never_answered_fails_a_check_soon(clock):
    assert 15 <= await seconds_to_fail(Peer("it").check, clock) <= 32


async def test_a_service_that_stays_down_is_waited_for_once_until_it_answers(clock):
    peer = Peer("it")
    assert 180 <= await seconds_to_fail(peer.call, clock) <= 182
    assert await seconds_to_fail(peer.call, clock) <= 32
    await peer.check(answer)
    assert 180 <= await seconds_to_fail(peer.check, clock) <= 182


@pytest.mark.parametrize(("each_try", "most"), [(20, 225), (120, 860)], ids=["silent", "hung"])
async def test_tries_that_time_out_end_too(clock, each_try, most):
    assert 180 <= await seconds_to_fail(Peer("it").call, clock, each_try) <= most


async def test_a_long_call_outlasts_two_updates(clock):
    async def call():
        if clock.now < 150 or 400 <= clock.now < 550:
            raise UnavailableError("DNS is stale")
        if clock.now < 400:
            clock.now = 400
            raise UnavailableError("cut off while its model was answering")
        return "graded"

    assert await Peer("it").call(call) == "graded"
    assert clock.now <= 552


class Stopping(orchestrator_pb2_grpc.OrchestratorServiceServicer):
    """An orchestrator that goes away during the first try of each read."""

    full_name = "vitascope.v1.OrchestratorService"

    def __init__(self):
        self._tries = count()

    def add_to(self, server):
        orchestrator_pb2_grpc.add_OrchestratorServiceServicer_to_server(self, server)

    async def _go_away(self, context):
        if next(self._tries) % 2 == 0:
            await context.abort(grpc.StatusCode.UNAVAILABLE, "it is stopping")

    async def WatchRun(self, request, context):
        yield pb.WatchRunResponse()

    async def GetRun(self, request, context):
        return pb.GetRunResponse(run={"name": request.run})

    async def GetReport(self, request, context):
        await self._go_away(context)
        return pb.GetReportResponse(report={"run": {"name": request.run}})

    async def ListTrials(self, request, context):
        yield pb.ListTrialsResponse(trials=[{"number": 0}, {"number": 1}])
        await self._go_away(context)
        yield pb.ListTrialsResponse(trials=[{"number": 2}])


@asynccontextmanager
async def stopping():
    server = Server("127.0.0.1:0")
    async with server.serving([Stopping()], grace=0):
        yield server.address


async def test_a_command_that_followed_a_run_waits_for_its_results():
    async with stopping() as address, open_channel(address) as channel:
        orchestrator = Orchestrator(channel, address)
        with pytest.raises(UnavailableError, match="it is stopping"):
            await orchestrator.report("r")
        await orchestrator.report("r")
        assert [progress async for progress in orchestrator.watch("r")]
        assert (await orchestrator.report("r")).run.name == "r"
        assert [trial.number async for trial in orchestrator.trials("r")] == [0, 1, 2]


async def test_so_does_the_python_client():
    def read(client):
        with pytest.raises(UnavailableError, match="it is stopping"):
            client.report("r")
        assert client.wait("r").run.name == client.report("r").run.name == "r"
        return [trial.number for trial in client.trials("r")]

    async with stopping() as address:
        assert await anyio.to_thread.run_sync(read, Client(address)) == [0, 1, 2]
