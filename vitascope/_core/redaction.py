"""Takes secrets out of the text of an error."""

import re
from base64 import b64encode
from collections.abc import Iterable
from urllib.parse import unquote
from urllib.request import getproxies

_USER_INFO = re.compile(r"(?<=://)[^/\s]{1,2000}@")


# Replacing a shorter value would garble ordinary words.
_SHORTEST_SECRET = 6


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
