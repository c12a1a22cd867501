"""An agent's end of the tool gateway's TLS."""

import ssl

import grpc

from vitascope._grpc.rpc import channel_options
from vitascope.v1.agent_pb2 import ToolAccess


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
