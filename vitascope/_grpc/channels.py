"""Channels to Vitascope's own services: their addresses, replicas, TLS and token."""

import ipaddress
import re
from collections.abc import Callable
from functools import partial
from typing import Any, Self, cast

import grpc

from vitascope._core.errors import InputError
from vitascope._grpc.credentials import Credentials
from vitascope._grpc.rpc import channel_options

_HOST_AND_PORT = re.compile(r"(?:[\w.-]+|\[[0-9a-fA-F:.]+\]):(\d{1,5})", re.ASCII)
_CALL_KINDS = ("unary_unary", "unary_stream", "stream_unary", "stream_stream")


def service_channel(address: str, credentials: Credentials) -> grpc.aio.Channel:
    return cast(grpc.aio.Channel, _open(grpc.aio, address, credentials))


def blocking_service_channel(address: str, credentials: Credentials) -> grpc.Channel:
    return cast(grpc.Channel, _open(grpc, address, credentials))


def is_host_and_port(address: str) -> bool:
    """Check strictly. gRPC would take a scheme in the host's place, or a port that wraps round."""
    found = _HOST_AND_PORT.fullmatch(address)
    return bool(found and 0 < int(found[1]) < 2**16)


def _open(api: Any, address: str, credentials: Credentials) -> Any:
    tls = credentials.for_channel(always=address.startswith("grpcs://"))
    target = _target(address.removeprefix("grpcs://").removeprefix("grpc://"))
    options = [*channel_options(), ("grpc.lb_policy_name", "round_robin")]
    channel = (
        api.secure_channel(target, tls, options) if tls else api.insecure_channel(target, options)
    )
    return _WithToken(channel, credentials.token) if credentials.token else channel


def _target(address: str) -> str:
    """Return gRPC's target for one name or socket, or for replicas as `IP:PORT,IP:PORT`."""
    if address.startswith(("unix:", "dns:/")):
        return address
    replicas = [part.strip().replace("localhost:", "127.0.0.1:") for part in address.split(",")]
    try:
        if len(replicas) == 1 and is_host_and_port(address):
            return f"dns:///{address}"
        for replica in replicas:
            ipaddress.IPv4Address(replica.rpartition(":")[0] if is_host_and_port(replica) else "")
    except ValueError:
        raise InputError(
            f"cannot connect to {address!r}: expected HOST:PORT, or IP:PORT,IP:PORT for replicas"
        ) from None
    return f"ipv4:{','.join(replicas)}"


class _WithToken:
    """Sends the token. gRPC's call credentials need TLS, and its interceptors cost a task each."""

    def __init__(self, channel: Any, token: str) -> None:
        self._channel = channel
        self._authorization = ("authorization", f"Bearer {token}")

    def __getattr__(self, name: str) -> Any:
        own = getattr(self._channel, name)
        if name not in _CALL_KINDS:
            return own
        return lambda *args, **named: partial(self._call, own(*args, **named))

    def _call(
        self, method: Callable[..., Any], *args: Any, metadata: Any = (), **named: Any
    ) -> Any:
        return method(*args, metadata=(*metadata, self._authorization), **named)

    async def __aenter__(self) -> Self:
        return self

    async def __aexit__(self, *_: object) -> None:
        await self._channel.close()
