"""How long a provider asks us to wait, in a header or in the body of its refusal."""

import re
import time
from collections.abc import Mapping
from contextlib import suppress
from email.utils import parsedate_to_datetime

_AMOUNT = r"(\d{1,9}(?:\.\d+)?)"
_PART = re.compile(rf"{_AMOUNT} ?(ms|milli|s|m|h)[a-z]* ?", re.IGNORECASE)
_SECONDS_IN = {"ms": 0.001, "milli": 0.001, "s": 1, "m": 60, "h": 3600}
# A body that was quoted within another has backslashes before its quotes.
_IS = r"""[\\"']*\s*:\s*[\\"']*"""
_DURATION = re.compile(
    rf"(?:retry_?delay{_IS}|(?:try again|retry|wait)(?: in| after| for)? )((?:{_PART.pattern})+)",
    re.IGNORECASE,
)
_FIELD = re.compile(rf"retry.?after(?:.?seconds|.?(ms))?{_IS}{_AMOUNT}", re.IGNORECASE)
_RESET_TIME = re.compile(rf"x-ratelimit-reset{_IS}(\d{{13}})", re.IGNORECASE)


def requested_delay(headers: Mapping[str, str], body: str) -> float | None:
    """The longest wait that a refusal asks for, in seconds. A body often rounds its figure."""
    delays = [
        sum(float(amount) * _SECONDS_IN[unit.lower()] for amount, unit in _PART.findall(found[1]))
        for found in _DURATION.finditer(body)
    ]
    delays += [float(amount) / (1000 if ms else 1) for ms, amount in _FIELD.findall(body)]
    delays += [int(reset) / 1000 - time.time() for reset in _RESET_TIME.findall(body)]
    with suppress(KeyError, ValueError):
        delays.append(float(headers["retry-after-ms"]) / 1000)
    with suppress(KeyError, ValueError):
        delays.append(_seconds_until(headers["retry-after"]))
    return max(0.0, *delays) if delays else None


def _seconds_until(retry_after: str) -> float:
    # `Retry-After` is a number of seconds or a date.
    try:
        return float(retry_after)
    except ValueError:
        return parsedate_to_datetime(retry_after).timestamp() - time.time()
