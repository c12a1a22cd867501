"""Corrections to the HTTP transport that litellm uses for every provider.

It overlooks a port in `NO_PROXY`. And litellm's errors drop most of a response, such as the code
that tells a model's broken call from a bad request, so the response itself is kept for us.
A caller may also edit the body that litellm has built.
"""

import json
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from typing import Any

import httpx
from litellm.llms.custom_httpx.aiohttp_transport import LiteLLMAiohttpTransport as _Transport

from vitascope._llm.direct import bypasses_proxy

Edit = Callable[[dict[str, Any]], None]
_RESPONSES: ContextVar[list[httpx.Response]] = ContextVar("responses")
_EDIT: ContextVar[Edit | None] = ContextVar("edit", default=None)
_send, _proxy = _Transport.handle_async_request, _Transport._proxy_from_env


@contextmanager
def last_response(edit: Edit | None) -> Iterator[list[httpx.Response]]:
    """Gives a list that holds the response to the block's last request, if it had one."""
    responses: list[httpx.Response] = []
    token, edit_token = _RESPONSES.set(responses), _EDIT.set(edit)
    try:
        yield responses
    finally:
        _RESPONSES.reset(token)
        _EDIT.reset(edit_token)


async def _send_and_keep(self: _Transport, request: httpx.Request) -> httpx.Response:
    if edit := _EDIT.get():
        edit(body := json.loads(request.content))
        del request.headers["content-length"]
        request = httpx.Request(
            request.method,
            request.url,
            headers=request.headers,
            content=json.dumps(body),
            extensions=request.extensions,
        )
    responses = _RESPONSES.get([])
    responses.clear()
    responses.append(response := await _send(self, request))
    return response


def _proxy_unless_bypassed(self: _Transport, url: httpx.URL) -> str | None:
    proxy = _proxy(self, url)
    return None if proxy and bypasses_proxy(str(url)) else proxy


_Transport.handle_async_request = _send_and_keep  # type: ignore[method-assign]
_Transport._proxy_from_env = _proxy_unless_bypassed  # type: ignore[method-assign]
