"""Two corrections to the HTTP transport that litellm uses for every provider.

It overlooks a port in `NO_PROXY`. And litellm's errors drop most of a response, such as the code
that tells a model's broken call from a bad request, so the response itself is kept for us.
"""

from collections.abc import Iterator
from contextlib import contextmanager
from contextvars import ContextVar

import httpx
from litellm.llms.custom_httpx.aiohttp_transport import LiteLLMAiohttpTransport as _Transport

from vitascope._llm.direct import bypasses_proxy

_RESPONSES: ContextVar[list[httpx.Response]] = ContextVar("responses")
_send, _proxy = _Transport.handle_async_request, _Transport._proxy_from_env


@contextmanager
def last_response() -> Iterator[list[httpx.Response]]:
    """Gives a list that holds the response to the block's last request, if it had one."""
    responses: list[httpx.Response] = []
    token = _RESPONSES.set(responses)
    try:
        yield responses
    finally:
        _RESPONSES.reset(token)


async def _send_and_keep(self: _Transport, request: httpx.Request) -> httpx.Response:
    responses = _RESPONSES.get([])
    responses.clear()
    responses.append(response := await _send(self, request))
    return response


def _proxy_unless_bypassed(self: _Transport, url: httpx.URL) -> str | None:
    proxy = _proxy(self, url)
    return None if proxy and bypasses_proxy(str(url)) else proxy


_Transport.handle_async_request = _send_and_keep  # type: ignore[method-assign]
_Transport._proxy_from_env = _proxy_unless_bypassed  # type: ignore[method-assign]
