"""What `serve` and `worker` share: their options, and running until a signal."""

from collections.abc import Callable, Mapping
from contextlib import AbstractAsyncContextManager
from typing import Any

import anyio
import click

from vitascope._grpc.serving import Server
from vitascope._telemetry.export import exporting_telemetry
from vitascope_cli import options
from vitascope_cli.hosting.stack import PEERS
from vitascope_cli.hosting.stop_signals import STOP_SIGNALS, die_at_next_signal
from vitascope_cli.options import access, agent
from vitascope_cli.render.terminal import keep_stdout_for_results, print_json, say


def shared_options(peer_default: Callable[[str], str]) -> options.Decorator[Any]:
    decorators: list[options.Decorator[Any]] = [
        *(
            click.option(
                f"--{name}",
                metavar="ADDR",
                help=f"HOST:PORT, or several with commas.  [default: {peer_default(name)}]",
            )
            for name in PEERS
        ),
        click.option(
            "--health-listen", metavar="HOST:PORT", help="Also serve health alone, with no TLS."
        ),
        click.option(
            "--grace",
            type=click.FloatRange(0, 86_400),
            default=30,
            show_default=True,
            metavar="SECONDS",
            help="How long work in progress may go on after SIGTERM.",
        ),
        options.models,
        options.domain_files,
        options.tool_timeout,
        options.as_json,
        options.store,
        options.log_level,
        access.credentials,
        click.option(
            "--allow-agent",
            multiple=True,
            metavar="PATTERN",
            help="Runs may name only agents whose HOST:PORT fits one, such as '*.agents:50060'.",
        ),
        click.option(
            "--agent", metavar="ADDR", help="The agent that the credentials below are for."
        ),
        agent.agent_access,
    ]

    def decorate(command: Any) -> Any:
        for decorator in reversed(decorators):
            command = decorator(command)
        return command

    return decorate


def health_server(listen: str | None) -> Server | None:
    """Kubernetes' probes speak no TLS."""
    return Server(listen, public_without_token=True) if listen else None


async def until_stopped(
    name: str,
    hosted: AbstractAsyncContextManager[str],
    ready: Mapping[str, Server | None],
    *,
    as_json: bool,
) -> None:
    keep_stdout_for_results()
    addresses = {key: server.address for key, server in ready.items() if server}
    with (
        exporting_telemetry("vitascope" if name == "all" else f"vitascope-{name}"),
        anyio.open_signal_receiver(*STOP_SIGNALS) as signals,
    ):
        async with hosted:
            if as_json:
                print_json({"service": name} | addresses, indent=None)
            elif "address" in addresses:
                say(f"{name} is listening on {addresses['address']}")
            else:
                say(f"{name} is waiting for trials")
            await anext(signals)
            die_at_next_signal()
