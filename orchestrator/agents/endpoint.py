"""Connects to an agent's server, and begins conversations with it."""

from dataclasses import dataclass, field
from fnmatch import fnmatchcase

import anyio
import grpc
from google.protobuf.message import DecodeError

from orchestrator.clients.streams import send
from orchestrator.episode.failures import AgentOutage
from vitascope import _telemetry
from vitascope._core.errors import InputError, UnavailableError, VitascopeError
from vitascope._core.redaction import hide
from vitascope._core.text import shorten
from vitascope._grpc.agent_access import AgentAccess
from vitascope._grpc.channels import is_host_and_port
from vitascope._grpc.rpc import open_channel, status_as_errors
from vitascope.v1 import agent_pb2 as pb
from vitascope.v1.orchestrator_pb2 import AgentConfig

Stream = grpc.aio.StreamStreamCall[pb.ConverseRequest, pb.ConverseResponse | bytes]
_MOST_MESSAGE_BYTES = 2**20
_LONGEST_QUOTE = 300
_CONVERSE = f"/{pb.DESCRIPTOR.services_by_name['AgentService'].full_name}/Converse"


@dataclass(frozen=True)
class AgentEndpoint:
    label: str
    channel: grpc.aio.Channel
    metadata: tuple[tuple[str, str], ...] = field(default=(), repr=False)

    @classmethod
    def at(cls, url: str, access: AgentAccess) -> "AgentEndpoint":
        scheme, _, address = url.removesuffix("/").partition("://")
        if not is_host_and_port(address):
            raise InputError("an agent's address is grpc://HOST:PORT, or grpcs://HOST:PORT for TLS")
        allowed = (fnmatchcase(address.lower(), pattern.lower()) for pattern in access.allowed)
        if access.allowed and url != access.agent and not any(allowed):
            raise InputError(
                f"runs may not name the agent at {address}; allowed: {', '.join(access.allowed)}"
            )
        own = access if access.agent == url else AgentAccess()
        tls = grpc.ssl_channel_credentials(own.root_certificates, own.private_key, own.certificate)
        # Named as DNS, or gRPC would read a host such as `unix` as a scheme of its own.
        channel = open_channel(
            f"dns:///{address}",
            tls if scheme == "grpcs" else None,
            max_received_bytes=_MOST_MESSAGE_BYTES,
        )
        return cls(f"the agent at {url}", channel, own.metadata)

    async def begin(
        self, start: pb.ConversationStart, seconds: float
    ) -> tuple[Stream, pb.AgentReady]:
        """Start a conversation. Until this returns, the agent has not accepted the trial."""
        converse = self.channel.stream_stream(_CONVERSE, _serialized, _parsed)
        stream, answer = converse(metadata=self.metadata), None
        request = pb.ConverseRequest(start=start, traceparent=_telemetry.current_traceparent())
        try:
            with anyio.move_on_after(seconds), status_as_errors(self.label):
                await send(stream, request)
                answer = await stream.read()
        except VitascopeError as error:
            kind = UnavailableError if isinstance(error, UnavailableError) else VitascopeError
            raise kind(self.without_secrets(str(error))) from None
        if not (isinstance(answer, pb.ConverseResponse) and answer.HasField("ready")):
            stream.cancel()
            if isinstance(answer, pb.ConverseResponse) and answer.HasField("outage"):
                raise self.outage(answer.outage)
            raise VitascopeError(
                f"{self.label} did not answer `start` with `ready` in {seconds:g} s"
            )
        return stream, answer.ready

    def other_version(self, config: AgentConfig, ready: pb.AgentReady) -> str:
        """Say how the version that the agent states differs from the run's, if it does."""
        if ready.version == config.version or not (ready.version or config.states_version):
            return ""
        stated = f"the version {self.quoted(ready.version)!r}" if ready.version else "no version"
        wanted = repr(config.version) if config.version else "an agent that stated none"
        return f"{self.label} states {stated}, and the run is for {wanted}"

    def outage(self, reported: pb.ProviderOutage) -> AgentOutage:
        seconds = reported.retry_after_seconds
        return AgentOutage(self.quoted(reported.reason), seconds if seconds > 0 else None)

    def quoted(self, words: str) -> str:
        """Shorten the agent's own words and hide secrets in them, for a message of ours."""
        return shorten(self.without_secrets(words), _LONGEST_QUOTE)

    def without_secrets(self, text: str) -> str:
        return hide(text, [value.rpartition(" ")[2] for _, value in self.metadata])


def _serialized(request: pb.ConverseRequest) -> bytes:
    return request.SerializeToString()


def _parsed(message: bytes) -> pb.ConverseResponse | bytes:
    """Parse a response, or leave it as bytes. gRPC would log a traceback and lose the cause."""
    try:
        return pb.ConverseResponse.FromString(message)
    except DecodeError:
        return message
