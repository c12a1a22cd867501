"""Keeping keys out of error messages and fingerprints. Providers do echo them."""

import os
import re
from base64 import b64encode
from collections.abc import Iterable
from urllib.parse import parse_qsl, unquote, urlsplit
from urllib.request import getproxies

from vitascope._llm.config import ModelEntry

_SECRET_NAME = re.compile(r"(key(_id)?|secret|token|password|credentials?|headers)$", re.IGNORECASE)
_PUBLIC_HEADERS = ("content-type", "accept")
_USER_INFO = re.compile(r"(?<=://)[^/\s]{1,2000}@")
# Replacing a shorter value would garble ordinary words.
_SHORTEST_SECRET = 6


def is_secret(name: str) -> bool:
    return bool(_SECRET_NAME.search(name))


def redact(text: str, entry: ModelEntry) -> str:
    url = urlsplit(entry.base_url or "")
    headers = [v for name, v in entry.headers.items() if name.lower() not in _PUBLIC_HEADERS]
    secrets = [
        entry.api_key,
        url.password,
        *(value for _, value in parse_qsl(url.query)),
        *(value.rpartition(" ")[2] for value in headers),
        *(value for name, value in (entry.parameters | os.environ).items() if is_secret(name)),
    ]
    return hide(text, secrets)


def hide(text: str, secrets: Iterable[object]) -> str:
    """Also any address's user and password, however short: a proxy's come from the environment."""
    for proxy in getproxies().values():
        if credentials := proxy.split("://")[-1].rpartition("@")[0]:
            text = text.replace(f"{credentials}@", "[redacted]@")
            secrets = [*secrets, *_spellings(credentials)]
    text = _USER_INFO.sub("[redacted]@", text)
    for secret in sorted((s for s in secrets if isinstance(s, str)), key=len, reverse=True):
        if len(secret) >= _SHORTEST_SECRET:
            text = text.replace(secret, "[redacted]")
    return text


def _spellings(credentials: str) -> list[str]:
    """A proxy may echo the password, or the header that held it."""
    password = credentials.partition(":")[2]
    return [password, unquote(password), b64encode(unquote(credentials).encode()).decode()]
