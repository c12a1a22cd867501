"""A proxy that is set for model providers stays out of the calls between our own processes."""

import socket
import sys

import pytest

from tests.end_to_end.test_example_agents import listening
from tests.support.shared import ROOT

pytestmark = pytest.mark.slow
OVER_GRPC = """
import sys
from vitascope.agent import serve
from vitascope.v1.agent_pb2 import CallToolRequest
from vitascope.v1.agent_pb2_grpc import ToolGatewayServiceStub

async def agent(chat):
    async with chat.tool_channel() as channel:
        async for _ in chat.user_messages():
            token = [("authorization", f"Bearer {chat.tool_access.token}")]
            request = CallToolRequest(call={"tool": "list_bookings", "arguments_json": "{}"})
            await ToolGatewayServiceStub(channel).CallTool(request, metadata=token, timeout=10)
            await chat.say("I had a look.")

serve(agent, sys.argv[1])
"""


@pytest.mark.parametrize(
    "agent", [("-c", OVER_GRPC), (ROOT / "examples" / "mcp_agent.py",)], ids=["grpc", "mcp"]
)
def test_no_call_goes_to_a_proxy(cli, monkeypatch, agent):
    with socket.socket() as refusing:
        refusing.bind(("127.0.0.1", 0))
        proxy = f"http://127.0.0.1:{refusing.getsockname()[1]}"
        settings = dict.fromkeys(("http_proxy", "https_proxy", "all_proxy", "grpc_proxy"), proxy)
        for name, value in (settings | {"no_proxy": "models.test:8000"}).items():
            for spelling in (name, name.upper()):
                monkeypatch.setenv(spelling, value)
                cli.env[spelling] = value
        with listening(sys.executable, *agent) as address, cli.four_processes() as server:
            run = "run", "starter/dining", "--task-ids", "team-dinner", "--name", "r"
            cli(*run, "--agent", address, "--server", server)
            (trial,) = cli.trials("r", "--server", server)
    assert any(step["kind"] == "tool" for step in trial["steps"])
