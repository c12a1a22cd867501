"""The token and certificates that a process shows to a service, and asks of its callers."""

import hmac
import ssl
from collections.abc import Awaitable, Callable
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

import grpc

from vitascope._core.errors import InputError
from vitascope._io.files import read_text

TOKEN_VARIABLE = "VITASCOPE_TOKEN"
_HEALTH = "/grpc.health.v1.Health/"


@dataclass(frozen=True)
class Credentials:
    token: str = field(default="", repr=False)
    authority: bytes | None = None
    certificate: bytes | None = None
    private_key: bytes | None = field(default=None, repr=False)

    @classmethod
    def read(
        cls, token: str, authority: Path | None, certificate: Path | None, key: Path | None
    ) -> "Credentials":
        token = token.strip()  # One that comes from a file often ends in a newline.
        if not (token.isascii() and token.isprintable()):
            raise InputError("a token is one line of printable ASCII")
        if bool(certificate) != bool(key):
            raise InputError("a TLS certificate and its key go together")
        texts = [
            read_text(path).encode() if path else None for path in (authority, certificate, key)
        ]
        _require_loadable(authority, certificate, key)
        return cls(token, *texts)

    def for_channel(self, *, always: bool = False) -> grpc.ChannelCredentials | None:
        """Return TLS for a channel, if any. With no authority given, the system's are trusted."""
        if not (always or self.authority or self.certificate):
            return None
        return grpc.ssl_channel_credentials(self.authority, self.private_key, self.certificate)

    def for_server(self, *, mutual: bool) -> grpc.ServerCredentials | None:
        if mutual and not (self.certificate and self.authority):
            raise InputError("mutual TLS needs --tls-cert, --tls-key and --tls-ca")
        if not (self.certificate and self.private_key):
            return None
        pair = [(self.private_key, self.certificate)]
        return grpc.ssl_server_credentials(pair, self.authority if mutual else None, mutual)


def _require_loadable(authority: Path | None, certificate: Path | None, key: Path | None) -> None:
    """Refuse bad PEM files. gRPC would only fail to bind or to connect, without saying why."""
    context = ssl.SSLContext(ssl.PROTOCOL_TLS_CLIENT)
    try:
        if authority:
            context.load_verify_locations(authority)
    except ssl.SSLError:
        raise InputError(f"{authority}: not a certificate in PEM form") from None
    try:
        if certificate:
            context.load_cert_chain(certificate, key, password="")
    except ssl.SSLError:
        raise InputError(
            f"{certificate} and {key} are not a certificate and its unencrypted key, in PEM form"
        ) from None


def is_same_token(offered: str, token: str) -> bool:
    """Compare in constant time, so that how long a refusal takes tells nothing."""
    return hmac.compare_digest(offered.encode(errors="replace"), token.encode())


def is_bearer(authorization: str, token: str) -> bool:
    """Whether an authorization header carries `token`."""
    scheme, _, offered = authorization.partition(" ")
    return is_same_token(offered, token) and scheme.lower() == "bearer"


class TokenCheck(grpc.aio.ServerInterceptor):
    """Refuses every call but health that lacks the bearer token, before its request is read."""

    def __init__(self, token: str) -> None:
        self._token = token

    async def intercept_service(
        self,
        continuation: Callable[[grpc.HandlerCallDetails], Awaitable[Any]],
        handler_call_details: grpc.HandlerCallDetails,
    ) -> Any:
        offered = dict(handler_call_details.invocation_metadata or ()).get("authorization", "")
        if is_bearer(str(offered), self._token) or handler_call_details.method.startswith(_HEALTH):
            return await continuation(handler_call_details)
        return grpc.stream_stream_rpc_method_handler(_refuse)


async def _refuse(_: object, context: grpc.aio.ServicerContext[Any, Any]) -> None:
    await context.abort(grpc.StatusCode.UNAUTHENTICATED, "the bearer token is missing or wrong")
