"""The tool gateway's TLS: the certificate that it serves, and how an agent checks it."""

import re
import ssl
from dataclasses import dataclass
from pathlib import Path

import grpc

from vitascope._grpc.credentials import Credentials
from vitascope._grpc.rpc import channel_options
from vitascope.v1.agent_pb2 import ToolAccess, ToolTls

_CERTIFICATE = re.compile(rb"-----BEGIN CERTIFICATE-----.+?-----END CERTIFICATE-----", re.DOTALL)


@dataclass(frozen=True)
class GatewayTls:
    for_grpc: grpc.ServerCredentials
    for_http: ssl.SSLContext
    for_agent: ToolTls

    @classmethod
    def read(
        cls, authority: Path | None, certificate: Path | None, key: Path | None, host: str
    ) -> "GatewayTls | None":
        """Read all three forms now, so that a file renewed later cannot leave them at odds."""
        own = Credentials.read("", authority, certificate, key)
        # An agent has its trial's token, and no certificate from the services' authority.
        for_grpc = own.for_server(mutual=False)
        if not (for_grpc and certificate):
            return None
        for_http = ssl.create_default_context(ssl.Purpose.CLIENT_AUTH)
        for_http.load_cert_chain(certificate, key)
        for_agent = ToolTls(
            certificate="".join(_certificates_in(own.certificate)[:1]),
            authority="".join(_certificates_in(own.authority)),
            server_name=_name_in(certificate, host),
        )
        return cls(for_grpc, for_http, for_agent)


def tool_channel(access: ToolAccess) -> grpc.aio.Channel:
    if not access.HasField("tls"):
        return grpc.aio.insecure_channel(access.grpc_address, channel_options())
    return grpc.aio.secure_channel(
        access.grpc_address,
        grpc.ssl_channel_credentials(access.tls.certificate.encode()),
        [*channel_options(), ("grpc.ssl_target_name_override", access.tls.server_name)],
    )


def tool_ssl_context(access: ToolAccess) -> ssl.SSLContext:
    context = ssl.SSLContext(ssl.PROTOCOL_TLS_CLIENT)
    if access.HasField("tls"):
        # This one certificate is all that is trusted, so the names in it make no difference.
        context.load_verify_locations(cadata=access.tls.certificate)
        context.verify_flags |= ssl.VERIFY_X509_PARTIAL_CHAIN
        context.check_hostname = False
    return context


def _certificates_in(pem: bytes | None) -> list[str]:
    """Return only the certificates, since one file may hold the private key too."""
    return [f"{block.decode()}\n" for block in _CERTIFICATE.findall(pem or b"")]


def _name_in(certificate: Path, preferred: str) -> str:
    # The standard library has no public way to read a certificate outside a handshake.
    fields = ssl._ssl._test_decode_cert(str(certificate))  # type: ignore[attr-defined]
    names: list[str] = [
        name.replace("*", "tools")
        for kind, name in fields.get("subjectAltName", ())
        if kind in ("DNS", "IP Address")
    ] or [name for part in fields["subject"] for kind, name in part if kind == "commonName"]
    return preferred if preferred in names or not names else names[0]
