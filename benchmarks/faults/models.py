"""The scripted model server, in the campaign's own loop, where its counters can be watched."""

import asyncio
import socket
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager, closing, suppress
from typing import Any

import fake_llm

from vitascope._core.usage import ROLES
from vitascope.v1.trajectory_pb2 import RoleUsage

SPARE_PROBE = "--spare=1"


class Models(fake_llm.Server):
    url: str
    listener: asyncio.Server

    def behave(self, *arguments: str) -> None:
        self.options = fake_llm.parse_options(list(arguments))

    def go_away(self) -> None:
        self.behave("--fault=drop:1")
        self.listener.close()

    def entry(self, role: str, path: str = "direct") -> dict[str, Any]:
        """For a models file."""
        if path == "direct":
            return {"name": role, "model": role, "base_url": self.url}
        return {"name": role, "model": f"openai/{role}", "api_base": self.url, "api_key": "none"}

    @property
    def requests(self) -> int:
        return sum(counters["requests"] for counters in self.roles.values())

    @property
    def conversations(self) -> int:
        """How many have reached the user's last words."""
        return self.roles["user"]["goodbyes"]

    def served(self) -> list[int]:
        counters = "requests", "prompt_tokens", "completion_tokens"
        return [self.roles[role][counter] for role in ROLES for counter in counters]

    async def handle(self, reader: asyncio.StreamReader, writer: asyncio.StreamWriter) -> None:
        with suppress(asyncio.CancelledError):  # A hang may outlast the campaign.
            await super().handle(reader, writer)


def counted(usage: RoleUsage) -> list[int]:
    """Vitascope's own account of `Models.served`."""
    counters = "requests", "input_tokens", "output_tokens"
    return [getattr(getattr(usage, role), counter) for role in ROLES for counter in counters]


@asynccontextmanager
async def serving(*arguments: str) -> AsyncIterator[Models]:
    models = Models(fake_llm.parse_options(list(arguments)))
    # This keeps the port ours after `go_away`, so that no request can reach anyone else.
    with socket.socket() as reserved:
        reserved.setsockopt(socket.SOL_SOCKET, socket.SO_REUSEADDR, 1)
        reserved.bind(("127.0.0.1", 0))
        host, port = reserved.getsockname()
        models.url = f"http://{host}:{port}/v1"
        models.listener = await asyncio.start_server(models.handle, host, port)
        with closing(models.listener):
            yield models
