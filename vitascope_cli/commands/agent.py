"""`vitascope agent`."""

from contextlib import aclosing
from dataclasses import asdict

import anyio
import click

from orchestrator.agents.factory import Agents
from orchestrator.conformance import Conformance
from vitascope._core.agent_version import SCHEMES
from vitascope._grpc.agent_access import AgentAccess
from vitascope._grpc.credentials import Credentials
from vitascope._llm import ModelCatalog, ModelPool
from vitascope.v1.orchestrator_pb2 import AgentConfig
from vitascope_cli import exit_status, options
from vitascope_cli.hosting.stack import Startup, embedded_peers
from vitascope_cli.options import access as access_options
from vitascope_cli.options import agent as agent_options
from vitascope_cli.render.terminal import print_json, say

_STYLES = {"passed": "green", "warning": "yellow", "failed": "red", "skipped": "dim"}
_SILENCE_SECONDS = 60


@click.group("agent")
def command() -> None:
    """Work with an agent in its own server."""


def _with_scheme(_: click.Context, __: click.Parameter, address: str) -> str:
    return address if address.startswith(SCHEMES) else f"grpc://{address}"


@command.command("check")
@click.argument("agent", metavar="ADDR", callback=_with_scheme)
@agent_options.timeout
@options.as_json
@options.store
@access_options.credentials
@agent_options.agent_access
@options.asynchronous
async def check(
    agent: str,
    agent_timeout: float | None,
    credentials: Credentials,
    access: AgentAccess,
    as_json: bool,
    store: str,
) -> int:
    """Hold some conversations with the agent at ADDR, and say where it breaks the protocol."""
    config = AgentConfig(kind=agent, timeout_seconds=agent_timeout or _SILENCE_SECONDS)
    async with (
        embedded_peers(Startup()) as clients,
        anyio.create_task_group() as group,
        aclosing(Agents(ModelPool(ModelCatalog()), "", access, group)) as agents,
    ):
        await agents.fingerprint(config)  # A malformed address is bad input, not a finding.
        findings = await Conformance(clients, agents, config).findings()
    if as_json:
        print_json(list(map(asdict, findings)))
    else:
        for finding in findings:
            say(f"{finding.status:8} {finding.check}", _STYLES[finding.status])
            if finding.advice:
                say(f"         {finding.advice}")
    has_failed = any(finding.status == "failed" for finding in findings)
    return exit_status.CHECK_FAILED if has_failed else exit_status.DONE
