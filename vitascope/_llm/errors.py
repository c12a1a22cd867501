"""The ways a model request fails, sorted by what the caller should do next."""

import re
from collections.abc import Mapping
from datetime import UTC, datetime
from email.utils import parsedate_to_datetime

_OVERFLOW = re.compile(
    r"context[_ ](length|window|size|limit)|maximum context|(prompt|input) is too long"
    r"|too many (input )?tokens|input (token count|length).{0,40}(exceed|should be)"
    r"|exceeded model token limit|prompt exceeds max length",
    re.IGNORECASE,
)
_THROTTLED = re.compile(r"throttl|rate.?limit", re.IGNORECASE)
# llama.cpp answers 500 to a history that it cannot read, and will every time.
_UNREADABLE_HISTORY = "failed to parse tool call arguments"
_TRANSIENT_STATUSES = (408, 409, 425, 429)


class ModelError(Exception):
    """The model gave no reply."""

    def __init__(self, message: str, retry_after: float | None = None) -> None:
        super().__init__(message)
        self.retry_after = retry_after


class TransientError(ModelError):
    """The same request may succeed later."""


class ContextOverflowError(ModelError):
    """The conversation no longer fits the model."""


class RejectedError(ModelError):
    """The provider will not take this request as it is."""


def error_for_status(status: int, body: str, headers: Mapping[str, str]) -> ModelError:
    message = f"HTTP {status}: {body}"
    # A rate limit may speak of too many tokens too, and a gateway may wrap an overflow in a 500.
    if status != 429 and not _THROTTLED.search(body) and _OVERFLOW.search(body):
        return ContextOverflowError(message)
    if (status >= 500 or status in _TRANSIENT_STATUSES) and _UNREADABLE_HISTORY not in body.lower():
        return TransientError(message, _seconds_until(headers.get("retry-after")))
    return RejectedError(message)


def _seconds_until(retry_after: str | None) -> float | None:
    """`Retry-After` is a number of seconds or a date."""
    if retry_after is None:
        return None
    try:
        return max(0.0, float(retry_after))
    except ValueError:
        pass
    try:
        return max(0.0, (parsedate_to_datetime(retry_after) - datetime.now(UTC)).total_seconds())
    except (ValueError, TypeError):
        return None
