"""Keeping keys out of error messages and fingerprints. Providers do echo them."""

import os
import re
from urllib.parse import parse_qsl, urlsplit

from vitascope._core.redaction import hide
from vitascope._llm.config import ModelEntry

_SECRET_NAME = re.compile(r"(key(_id)?|secret|token|password|credentials?|headers)$", re.IGNORECASE)
_PUBLIC_HEADERS = ("content-type", "accept")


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
