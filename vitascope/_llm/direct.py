"""An OpenAI-compatible server, reached over a pooled HTTP session."""

import json
from collections.abc import Mapping
from typing import Any
from urllib.parse import urlsplit
from urllib.request import getproxies, proxy_bypass

import aiohttp
import pydantic_core

from vitascope._llm.config import ModelEntry
from vitascope._llm.errors import RejectedError, TransientError, error_for_status
from vitascope._llm.transport import Completion

_CONNECT_SECONDS = 10
# The HTTP client's to set. VitaBench's files ask for an encoding that it cannot read.
_CONNECTION_HEADERS = ("accept-encoding", "connection", "content-length")


def open_session() -> aiohttp.ClientSession:
    # Trials are the unit of concurrency, so the pool sets no limit of its own.
    return aiohttp.ClientSession(
        connector=aiohttp.TCPConnector(limit=0), cookie_jar=aiohttp.DummyCookieJar()
    )


def bypasses_proxy(address: str) -> bool:
    """Whether `NO_PROXY` names the address's host, alone or with its port."""
    url = urlsplit(address)
    host, port = url.hostname or "", url.port or (443 if url.scheme == "https" else 80)
    return any(map(proxy_bypass, (host, f"[{host}]:{port}" if ":" in host else f"{host}:{port}")))


def completion_from(status: int, content: bytes, headers: Mapping[str, str]) -> Completion:
    text = content.decode(errors="replace")
    if status != 200:
        raise error_for_status(status, text, headers)
    try:
        return Completion(json.loads(text))
    except (ValueError, RecursionError):
        raise TransientError(f"the response is not JSON: {text}") from None


class DirectTransport:
    provider = "openai"

    def __init__(self, entry: ModelEntry, base_url: str, session: aiohttp.ClientSession) -> None:
        url = urlsplit(base_url)
        # VitaBench 1.0 files give the complete address, and everyone else the API's root.
        if "completion" not in url.path.lower():
            url = url._replace(path=url.path.rstrip("/") + "/chat/completions")
        self._url = url.geturl()
        # aiohttp can read the proxy variables itself, but it does so in a thread for each request.
        self._proxy = None if bypasses_proxy(base_url) else getproxies().get(url.scheme)
        self._headers = {"content-type": "application/json"}
        if entry.api_key:
            self._headers["authorization"] = f"Bearer {entry.api_key}"
            if "/openai/deployments/" in url.path:  # Azure's older API takes a key only thus.
                self._headers["api-key"] = entry.api_key
        self._headers |= {name.lower(): value for name, value in entry.headers.items()}
        for name in _CONNECTION_HEADERS:
            self._headers.pop(name, None)
        self._timeout = aiohttp.ClientTimeout(total=entry.timeout, sock_connect=_CONNECT_SECONDS)
        self._session = session

    async def send(self, request: dict[str, Any]) -> Completion:
        try:
            async with self._session.post(
                self._url,
                data=_encoded(request),
                headers=self._headers,
                timeout=self._timeout,
                proxy=self._proxy,
                allow_redirects=False,
            ) as response:
                content = await response.read()
        except TimeoutError:
            raise TransientError("the request timed out") from None
        except (aiohttp.ClientSSLError, ValueError) as error:
            raise RejectedError(str(error)) from None
        except aiohttp.ClientError as error:
            raise TransientError(str(error) or type(error).__name__) from None
        return completion_from(response.status, content, response.headers)

    def price(self, read: int, written: int) -> None:
        return None


def _encoded(request: dict[str, Any]) -> bytes:
    # pydantic's encoder is several times quicker, but refuses half a surrogate pair.
    try:
        return pydantic_core.to_json(request)
    except ValueError:
        return json.dumps(request, ensure_ascii=False).encode(errors="replace")
