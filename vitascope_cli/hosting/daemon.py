"""Runs `serve` or `worker` until a signal."""

from collections.abc import Collection, Mapping
from typing import Any

import anyio

from vitascope._grpc.serving import Server
from vitascope._telemetry.export import exporting_telemetry
from vitascope_cli.hosting.stack import PEERS, Startup, hosting
from vitascope_cli.render.terminal import keep_stdout_for_results, print_json, say
from vitascope_cli.stop_signals import STOP_SIGNALS, die_at_next_signal


def peers(flags: Mapping[str, Any]) -> dict[str, str | None]:
    """The address that the flags give for each of the other services."""
    return {name: flags[name.replace("-", "_")] for name in PEERS}


async def until_stopped(
    name: str,
    services: Collection[str],
    startup: Startup,
    addresses_of_peers: Mapping[str, str | None],
    public: Server | None,
    flags: Mapping[str, Any],
) -> None:
    listen = flags["health_listen"]  # Kubernetes' probes speak no TLS.
    health = Server(listen, public_without_token=True) if listen else None
    hosted = hosting(
        services,
        startup=startup,
        store=flags["store"],
        peers=addresses_of_peers,
        public=public,
        health=health,
        grace=flags["grace"],
    )
    ready = {"address": public, "health_address": health}
    keep_stdout_for_results()
    addresses = {key: server.address for key, server in ready.items() if server}
    with (
        exporting_telemetry("vitascope" if name == "all" else f"vitascope-{name}"),
        anyio.open_signal_receiver(*STOP_SIGNALS) as signals,
    ):
        async with hosted:
            if flags["as_json"]:
                print_json({"service": name} | addresses, indent=None)
            elif "address" in addresses:
                say(f"{name} is listening on {addresses['address']}")
            else:
                say(f"{name} is waiting for trials")
            await anext(signals)
            die_at_next_signal()
