"""The tool gateway in a process that has a certificate."""

import runpy
from contextlib import asynccontextmanager, contextmanager

import grpc
import httpx2
import pytest
from anyio.from_thread import start_blocking_portal

from tests.support.certificates import write_certificates
from tests.support.shared import ROOT
from vitascope._grpc.gateway_tls import GatewayTls, tool_channel, tool_ssl_context
from vitascope._grpc.rpc import open_channel
from vitascope._grpc.serving import Server
from vitascope.agent import _AgentService
from vitascope.v1.agent_pb2 import ListToolsRequest, ToolAccess
from vitascope.v1.agent_pb2_grpc import ToolGatewayServiceStub

TASK = ("starter/dining", "--task-ids", "team-dinner")
TLS = ("--tls-cert", "tls.crt", "--tls-key", "tls.key")


@contextmanager
def served(function):
    """From a thread, since a command has an event loop of its own."""

    @asynccontextmanager
    async def serving():
        server = Server("127.0.0.1:0")
        async with server.serving([_AgentService(function, accepts_history=False)], grace=0):
            yield f"grpc://{server.address}"

    with start_blocking_portal() as portal, portal.wrap_async_context_manager(serving()) as url:
        yield url


async def tools_over(channel, access):
    metadata = (("authorization", f"Bearer {access.token}"),)
    async with channel:
        listed = await ToolGatewayServiceStub(channel).ListTools(
            ListToolsRequest(), metadata=metadata
        )
    return [tool.name for tool in listed.tools]


def checking(folder, checked):
    """The MCP example, after it has tried the right ways in and the wrong ones."""
    example = runpy.run_path(str(ROOT / "examples" / "mcp_agent.py"))["mcp_agent"]
    stranger = (write_certificates(folder / "other") / "tls.crt").read_text()

    async def agent(chat):
        access, misled = chat.tool_access, ToolAccess()
        misled.CopyFrom(access)
        misled.tls.certificate = stranger
        assert "create_booking" in await tools_over(chat.tool_channel(), access)
        for wrong in (open_channel(access.grpc_address), tool_channel(misled)):
            with pytest.raises(grpc.aio.AioRpcError, match="UNAVAILABLE"):
                await tools_over(wrong, access)
        async with httpx2.AsyncClient(verify=tool_ssl_context(misled), trust_env=False) as http:
            for url in (access.mcp_url, access.mcp_url.replace("https:", "http:")):
                with pytest.raises(httpx2.TransportError):
                    await http.post(url)
        checked.append(access)
        await example(chat)

    return agent


@pytest.mark.slow
def test_a_server_with_mutual_tls_serves_tools_by_a_name_that_it_has(cli, tmp_path):
    write_certificates(tmp_path, ("*.evals.svc", "localhost"))
    checked, tls = [], (*TLS, "--tls-ca", "ca.crt")
    with (
        served(checking(tmp_path, checked)) as url,
        cli.serving("all", *tls, "--mutual-tls") as server,
    ):
        address = server.address.replace("127.0.0.1", "localhost")
        report = cli.json("run", *TASK, "--agent", url, "--server", address, *tls)
    assert (report["passed"], report["failures"]) == (1, [])
    assert checked[0].tls.authority == (tmp_path / "ca.crt").read_text()


def test_a_run_with_a_certificate_serves_tools_over_tls_alone(cli, tmp_path):
    write_certificates(tmp_path, ("orchestrator.evals.svc",))
    checked = []
    with served(checking(tmp_path, checked)) as url:
        report = cli.json("run", *TASK, "--agent", url, *TLS)
    assert (report["passed"], report["failures"]) == (1, [])
    assert checked[0].mcp_url.startswith("https://127.0.0.1:")


@pytest.mark.slow
def test_with_no_certificate_the_kits_channel_is_plain(cli):
    found = []

    async def agent(chat):
        found.extend(await tools_over(chat.tool_channel(), chat.tool_access))

    with served(agent) as url:
        cli("run", *TASK, "--agent", url)
    assert "create_booking" in found


@pytest.mark.parametrize(("host", "name"), [("b.svc", "b.svc"), ("10.1.2.3", "tools.a.svc")])
def test_the_agent_is_told_a_name_and_never_the_key(tmp_path, host, name):
    write_certificates(tmp_path, ("*.a.svc", "b.svc"))
    key, own, ca = ((tmp_path / file).read_text() for file in ("tls.key", "tls.crt", "ca.crt"))
    (both := tmp_path / "both.pem").write_text(key + own + ca)
    told = GatewayTls.read(both, both, both, host).for_agent
    assert (told.certificate, told.authority, told.server_name) == (own, own + ca, name)


@pytest.mark.parametrize("tls", [("--tls-ca", "ca.crt"), ("--world", "grpcs://localhost:1")])
def test_a_public_gateway_beside_services_with_tls_needs_a_certificate(cli, tmp_path, tls):
    write_certificates(tmp_path)
    public = ("--tools-host", "0.0.0.0", "--tools-advertise", "localhost")
    error = cli("serve", "all", "--listen", "127.0.0.1:0", *tls, *public, status=2).stderr
    assert "give --tls-cert and --tls-key" in error
