"""The ways a model request fails, sorted by what the caller should do next."""

import json
import re
from collections.abc import Mapping

from vitascope._llm.retry_after import requested_delay
from vitascope.v1.trajectory_pb2 import REPLY_FLAW_CUT_OFF, REPLY_FLAW_FILTERED, ReplyFlaw

_OVERFLOW = re.compile(
    r"context[_ ](length|window|size|limit)|maximum context|(prompt|input) is too long"
    r"|too many (input )?tokens|input (token count|length).{0,40}(exceed|should be)"
    r"|exceeded model token limit|prompt exceeds max length|longer than the maximum model length",
    re.IGNORECASE,
)
_THROTTLED = re.compile(r"throttl|rate.?limit", re.IGNORECASE)
# How Groq, Gemini, Ollama, llama.cpp and Bedrock say that they could not parse their own model.
_BROKEN_OUTPUT = re.compile(
    r"tool_use_failed|failed_generation|malformed_function_call|unexpected_tool_call"
    r"|too_many_tool_calls"
    r"|error parsing tool call|failed to parse input at pos|model produced (invalid|output that)",
    re.IGNORECASE,
)
# Ollama passes on the words of each model's own parser, under status 500.
_PARSER_FAILED = re.compile(
    r"xml syntax error|failed to parse (json|xml):|invalid tool call arguments", re.IGNORECASE
)
_OUTPUT_FILTERED = "output data may contain inappropriate content"  # Qwen's, under status 400.
# OpenAI's and Ollama's words for a reply that they stopped and did not pass on.
_OUTPUT_CUT_OFF = re.compile(r"model output limit was reached|token repeat limit reached")
_GENERATION = re.compile(r'"failed_generation": ?("(?:[^"\\]|\\["\\/bfnrt]|\\u[\da-fA-F]{4})*")')
# llama.cpp answers 500 to a history that it cannot read, and will every time.
_UNREADABLE_HISTORY = "failed to parse tool call arguments"
_TRANSIENT_STATUSES = (408, 409, 425, 429, 498)


class ModelError(Exception):
    """The model gave no reply."""

    def __init__(
        self, message: str, retry_after: float | None = None, status: int | None = None
    ) -> None:
        super().__init__(message)
        self.retry_after = retry_after
        self.status = status


class TransientError(ModelError):
    """The same request may succeed later."""


class ContextOverflowError(ModelError):
    """The conversation no longer fits the model."""


class RejectedError(ModelError):
    """The provider will not take this request as it is."""


class UnsupportedError(RejectedError):
    """The provider is known not to take one of the parameters, so nothing was sent."""


class WithheldOutputError(ModelError):
    """The model did reply, but its provider filtered it or cut it off, and passed nothing on."""

    def __init__(self, message: str, flaw: ReplyFlaw.ValueType, status: int) -> None:
        super().__init__(message, status=status)
        self.flaw = flaw


class BrokenOutputError(ModelError):
    """The model did reply, but its provider could not parse what it wrote."""

    @property
    def output(self) -> str:
        """What the model wrote, if the provider says."""
        found = _GENERATION.search(str(self))
        return json.loads(found[1], strict=False) if found else ""


def is_broken_output(text: str) -> bool:
    return bool(_BROKEN_OUTPUT.search(text))


def error_for_status(status: int, body: str, headers: Mapping[str, str]) -> ModelError:
    message = f"HTTP {status}: {body}"
    if is_broken_output(body) or (status == 500 and _PARSER_FAILED.search(body)):
        return BrokenOutputError(message, status=status)
    if _OUTPUT_FILTERED in body.lower():
        return WithheldOutputError(message, REPLY_FLAW_FILTERED, status)
    if _OUTPUT_CUT_OFF.search(body):
        return WithheldOutputError(message, REPLY_FLAW_CUT_OFF, status)
    if status == 402 and ("retry-after" in headers or "in_flight" in body):  # Not a lack of credit.
        return TransientError(message, requested_delay(headers, body), status)
    # A rate limit may speak of too many tokens too, and a gateway may wrap an overflow in a 500.
    if status != 429 and not _THROTTLED.search(body) and _OVERFLOW.search(body):
        return ContextOverflowError(message, status=status)
    if (status >= 500 or status in _TRANSIENT_STATUSES) and _UNREADABLE_HISTORY not in body.lower():
        return TransientError(message, requested_delay(headers, body), status)
    return RejectedError(message, status=status)
