"""The options that say how to reach an agent in its own server, and how it reaches the tools."""

import re
from collections.abc import Callable
from functools import wraps
from pathlib import Path
from typing import Any

import click

from vitascope._core.errors import InputError
from vitascope._grpc.agent_access import AgentAccess
from vitascope._grpc.gateway_tls import GatewayTls
from vitascope._io.files import read_text
from vitascope._llm.config import with_variables
from vitascope_cli.options import together
from vitascope_cli.options.access import server_address

_PORT = click.IntRange(0, 65535)
_PEM = click.Path(dir_okay=False, path_type=Path)
_METADATA = re.compile(r"([a-z0-9_.-]+)=([ -~]*)")
_with_options = together(
    click.option(
        "--agent-metadata",
        multiple=True,
        metavar="KEY=VALUE",
        help="Sent to the agent with each call. '${NAME}' is that environment variable.",
    ),
    click.option(
        "--agent-ca",
        type=_PEM,
        help="The authority that a grpcs:// agent's certificate must come from.",
    ),
    click.option("--agent-cert", type=_PEM, help="Our own certificate, for mutual TLS."),
    click.option("--agent-key", type=_PEM, help="Its private key."),
    click.option("--tools-host", default="127.0.0.1", help="Where the tool gateway listens."),
    click.option(
        "--tools-advertise", metavar="HOST", help="The name by which the agent reaches it."
    ),
    click.option(
        "--tools-port", type=_PORT, default=0, metavar="PORT", help="Its gRPC port; 0 is any."
    ),
    click.option(
        "--mcp-port", type=_PORT, default=0, metavar="PORT", help="Its MCP port; 0 is any."
    ),
)


def agent_access(command: Callable[..., Any]) -> Callable[..., Any]:
    """Adds the options, and passes them on as `agents`, for the command's `agent`."""

    @wraps(command)
    def with_access(
        agent_metadata: tuple[str, ...],
        agent_ca: Path | None,
        agent_cert: Path | None,
        agent_key: Path | None,
        tools_host: str,
        tools_advertise: str | None,
        tools_port: int,
        mcp_port: int,
        **rest: Any,
    ) -> Any:
        agent, files = rest["agent"] or "", (agent_ca, agent_cert, agent_key)
        if bool(agent_cert) != bool(agent_key):
            raise InputError("--agent-cert and --agent-key go together")
        if any(files) and not agent.startswith("grpcs://"):
            raise InputError("certificates are for an agent at a grpcs:// address")
        if agent_metadata and (not agent.startswith("grpc") or server_address()):
            raise InputError(
                "--agent-metadata goes with --agent grpc://..., on the process that calls the agent"
            )
        if tools_host in ("0.0.0.0", "[::]") and not tools_advertise:
            raise InputError(f"an agent cannot connect to {tools_host}: give --tools-advertise too")
        ca, cert, key = (read_text(file).encode() if file else None for file in files)
        metadata = tuple(map(_metadata_item, agent_metadata))
        allowed = rest.pop("allow_agent", ())
        access = AgentAccess(
            agent,
            metadata,
            ca,
            cert,
            key,
            allowed,
            tools_host,
            tools_port,
            mcp_port,
            tools_advertise,
            None if server_address() else _gateway_tls(tools_advertise or tools_host),
        )
        return command(agents=access, **rest)

    return _with_options(with_access)


def _gateway_tls(host: str) -> GatewayTls | None:
    """The gateway serves the process's own certificate, if it has one."""
    given = click.get_current_context().params
    return GatewayTls.read(given["tls_ca"], given["tls_cert"], given["tls_key"], host)


def _metadata_item(written: str) -> tuple[str, str]:
    name, equals, value = written.partition("=")
    try:
        value = with_variables(value)
    except KeyError as unset:
        raise InputError(
            f"--agent-metadata needs the environment variable {unset.args[0]}"
        ) from None
    if not (item := _METADATA.fullmatch(f"{name.lower()}{equals}{value}")):
        raise InputError("--agent-metadata is KEY=VALUE, in printable ASCII")
    # gRPC would never send such a call, and the agent would seem to hang.
    if item[1].endswith("-bin"):
        raise InputError("--agent-metadata is text, so its key cannot end in -bin")
    return item[1], item[2]


version = click.option(
    "--agent-version",
    metavar="TEXT",
    help="The agent's version, such as its commit. A run holds the trials of one.",
)
timeout = click.option(
    "--agent-timeout",
    type=click.FloatRange(0, 86_400, min_open=True),
    metavar="SECONDS",
    help="How long an agent in its own server may be silent in its turn.",
)
