"""Runs `serve` or `worker` until a signal."""

from collections.abc import Mapping
from contextlib import AbstractAsyncContextManager

import anyio

from vitascope._grpc.serving import Server
from vitascope._telemetry.export import exporting_telemetry
from vitascope_cli.render.terminal import keep_stdout_for_results, print_json, say
from vitascope_cli.stop_signals import STOP_SIGNALS, die_at_next_signal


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
