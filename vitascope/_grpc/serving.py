"""A gRPC server with health, reflection, a token and a graceful end."""

import ipaddress
import socket
import tempfile
from collections.abc import AsyncIterator, Iterator, Sequence
from contextlib import asynccontextmanager, contextmanager
from pathlib import Path
from typing import Protocol

import anyio
import grpc
from grpc_health.v1 import health, health_pb2, health_pb2_grpc
from grpc_reflection.v1alpha import reflection

from vitascope._core.errors import InputError, VitascopeError
from vitascope._grpc import rpc
from vitascope._grpc.credentials import TOKEN_VARIABLE, TokenCheck

# gRPC cancels calls that queue past these limits, and a run opens its trials all at once.
_MOST_QUEUED_CALLS = 100_000
# Callers look for new replicas only when they reconnect. Calls in progress are never cut off.
CONNECTION_AGE_MS = 60_000
# Callers put no limit on a server's pings, so what a vanished one held is soon freed.
_PING_MS = 60_000
# The path of a Unix socket may be only about 100 bytes long.
_LONGEST_SOCKET_FOLDER = 60


class Service(Protocol):
    full_name: str

    def add_to(self, server: grpc.aio.Server) -> None: ...


class Server:
    """A gRPC server. It binds at once, so its address is known before its services are made."""

    def __init__(
        self,
        listen: str,
        *,
        token: str = "",
        tls: grpc.ServerCredentials | None = None,
        public_without_token: bool = False,
        is_replica: bool = False,
    ) -> None:
        _require_free(listen)
        require_guarded(listen, token, public_without_token=public_without_token)
        self._reflects = bool(token) or is_local(listen)
        self._server = server = grpc.aio.server(
            interceptors=[TokenCheck(token)] if token else [],
            options=[
                *rpc.LIMITS,
                # Otherwise a second server on a taken port starts, and gets half of the calls.
                ("grpc.so_reuseport", 0),
                ("grpc.keepalive_time_ms", _PING_MS),
                ("grpc.http2.min_ping_interval_without_data_ms", _PING_MS // 2),
                ("grpc.server.max_pending_requests", _MOST_QUEUED_CALLS),
                ("grpc.server.max_pending_requests_hard_limit", _MOST_QUEUED_CALLS),
                *([("grpc.max_connection_age_ms", CONNECTION_AGE_MS)] if is_replica else []),
            ],
        )
        try:
            port = server.add_secure_port(listen, tls) if tls else server.add_insecure_port(listen)
        except RuntimeError:
            raise InputError(f"cannot listen on {listen}: is the port in use?") from None
        is_socket = listen.startswith("unix:")
        self._health = health.aio.HealthServicer()
        self.address = listen if is_socket else f"{listen.rpartition(':')[0]}:{port}"

    @asynccontextmanager
    async def serving(self, services: Sequence[Service], grace: float) -> AsyncIterator[None]:
        """Serve during the block. After it, calls in progress get `grace` seconds to finish."""
        health_pb2_grpc.add_HealthServicer_to_server(self._health, self._server)
        names = [service.full_name for service in services]
        for service in services:
            service.add_to(self._server)
            await self._health.set(service.full_name, health_pb2.HealthCheckResponse.SERVING)
        if self._reflects:
            reflection.enable_server_reflection(
                [*names, health.SERVICE_NAME, reflection.SERVICE_NAME], self._server
            )
        await self._server.start()
        try:
            yield
        finally:
            with anyio.CancelScope(shield=True):
                await self.report_stopping()
                await self._server.stop(grace)

    async def report_stopping(self) -> None:
        await self._health.enter_graceful_shutdown()


@contextmanager
def private_address() -> Iterator[str]:
    """Yield a Unix socket's address, in a temporary folder that only its owner can enter."""
    try:
        parent = tempfile.gettempdir()
        parent = parent if len(parent.encode()) <= _LONGEST_SOCKET_FOLDER else "/tmp"
        folder = tempfile.TemporaryDirectory(dir=parent)
    except OSError as error:
        raise VitascopeError(
            f"cannot make a temporary folder: {error.strerror}. Free some disk space, or set TMPDIR"
        ) from None
    with folder:
        yield f"unix:{Path(folder.name, 'socket')}"


def listening_socket(listen: str) -> socket.socket:
    """Bind a socket for an HTTP server."""
    host, port = host_and_port(listen)
    family = socket.AF_INET6 if ":" in host else socket.AF_INET
    try:
        return socket.create_server((host.strip("[]"), port), family=family)
    except (OSError, TypeError) as error:  # The second is for a name that cannot be encoded.
        cause = str(getattr(error, "strerror", error)).partition(" (while")[0]
        raise InputError(f"cannot listen on {listen}: {cause}") from None


def require_guarded(listen: str, token: str, *, public_without_token: bool) -> None:
    if not (token or public_without_token or is_local(listen)):
        raise InputError(
            f"will not listen on {listen} with no token, since that is beyond loopback: "
            f"set {TOKEN_VARIABLE}, or let anyone in with --allow-anonymous"
        )


def is_local(listen: str) -> bool:
    host = listen.rpartition(":")[0]
    try:
        return ipaddress.ip_address(host.strip("[]")).is_loopback
    except ValueError:
        return host == "localhost" or listen.startswith("unix:")


def _require_free(listen: str) -> None:
    if listen.startswith("unix:"):
        with socket.socket(socket.AF_UNIX) as probe:  # gRPC would take a live socket over.
            if probe.connect_ex(listen.removeprefix("unix:")) == 0:
                raise InputError(f"cannot listen on {listen}: it is in use")
        return
    host_and_port(listen, expected="HOST:PORT or unix:PATH")


def host_and_port(listen: str, expected: str = "HOST:PORT") -> tuple[str, int]:
    host, _, port = listen.rpartition(":")
    if not (host and port.isdecimal() and int(port) < 2**16) or listen.startswith("unix:"):
        raise InputError(f"cannot listen on {listen!r}: expected {expected}")
    return host, int(port)
