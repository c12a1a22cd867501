"""Reading a chat completion, in the forms that servers really send."""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any

from pydantic import BaseModel, Field, ValidationError

from vitascope._core.text import to_json, well_formed
from vitascope._llm.errors import (
    BrokenOutputError,
    ModelError,
    TransientError,
    error_for_status,
    is_broken_output,
)
from vitascope._llm.reasoning import split_reasoning
from vitascope._llm.tokens import ReportedUsage
from vitascope.v1.trajectory_pb2 import (
    REPLY_FLAW_CUT_OFF,
    REPLY_FLAW_FILTERED,
    REPLY_FLAW_UNSPECIFIED,
    ReplyFlaw,
    ToolCall,
)

Message = dict[str, Any]

FINISH_REASONS = {REPLY_FLAW_CUT_OFF: "length", REPLY_FLAW_FILTERED: "content_filter"}
_CUT_OFF = ("length", "max_tokens", "model_length", "model_context_window_exceeded", "repetition")
_FILTERED = ("refusal", "safety", "sensitive", "recitation", "blocklist", "prohibited_content")
_OUTAGES = (
    "error",
    "network_error",
    "insufficient_system_resource",
    "abort",
    "aborted",
    "malformed_response",
    "missing_thought_signature",
)
_THOUGHT_KEYS = ("thinking", "reasoning", "text", "summary", "content")


@dataclass(frozen=True)
class Reply:
    text: str
    reasoning: str
    calls: list[ToolCall]
    message: Message
    """The provider's own message, to be sent back unchanged."""
    flaw: ReplyFlaw.ValueType = REPLY_FLAW_UNSPECIFIED
    reasoning_tokens: int = 0

    @property
    def has_reasoned(self) -> bool:
        return bool(self.reasoning or self.reasoning_tokens)


class _Function(BaseModel):
    name: str | None = None
    arguments: Any = None


class _Call(BaseModel):
    id: str | None = None
    function: _Function


class _Message(BaseModel):
    content: str | list[dict[str, Any]] | None = None
    refusal: str | None = None
    reasoning_content: Any = None
    reasoning: Any = None
    thinking: Any = None
    reasoning_details: Any = None
    thinking_blocks: Any = None
    tool_calls: list[_Call] | None = None


class _Choice(BaseModel):
    message: _Message | None = None
    finish_reason: str | None = None
    native_finish_reason: str | None = None
    error: Any = None


class _Completion(BaseModel):
    choices: list[_Choice] = Field(min_length=1)
    error: Any = None


def reported_usage(body: Any) -> ReportedUsage:
    """The usage in a response. One that ends in an error may have been paid for too."""
    try:
        return ReportedUsage.model_validate(body.get("usage") if isinstance(body, dict) else None)
    except ValidationError:
        return ReportedUsage()


def read_completion(body: Any, reasoning_tokens: int = 0) -> Reply:
    """Read a response. Raises `ModelError` if it says, under status 200, that it failed."""
    try:
        completion = _Completion.model_validate(body)
    except ValidationError:
        raise _not_a_completion(body) from None
    choice = completion.choices[0]
    if error := _stated(choice.error) or _stated(completion.error):
        raise _error_within(error)
    flaw = _flaw(choice)
    if not (choice.message or flaw):
        raise _not_a_completion(body)
    message = choice.message or _Message()
    given = body["choices"][0].get("message") or {}
    raw = {"role": "assistant", "content": None} | {k: v for k, v in given.items() if v is not None}
    calls = [_tool_call(call) for call in message.tool_calls or ()]
    if not calls:
        raw.pop("tool_calls", None)  # Providers send an empty list, and refuse to take it back.
    return Reply(*_words(message), calls, raw, flaw, reasoning_tokens)


def _flaw(choice: _Choice) -> ReplyFlaw.ValueType:
    # Gateways pass on the provider's own finish reason, which may say more than theirs.
    reasons = [r.lower() for r in (choice.finish_reason, choice.native_finish_reason) if r]
    has_calls = choice.message and choice.message.tool_calls
    if not has_calls and any(map(is_broken_output, reasons)):
        raise BrokenOutputError(f"the reply ended with {reasons[-1]!r}")
    if any(reason in _CUT_OFF for reason in reasons):
        return REPLY_FLAW_CUT_OFF
    if choice.message and choice.message.refusal:
        return REPLY_FLAW_FILTERED
    if any(reason in _FILTERED or reason.startswith("content_filter") for reason in reasons):
        return REPLY_FLAW_FILTERED
    if outage := next((reason for reason in reasons if reason in _OUTAGES), None):
        raise TransientError(f"the provider broke off the reply with {outage!r}")
    return REPLY_FLAW_UNSPECIFIED


def _words(message: _Message) -> tuple[str, str]:
    text, parts = message.content or message.refusal or "", []
    if isinstance(text, list):
        parts = [part for part in text if _is_thought(part)]
        spoken = (part for part in text if not _is_thought(part))
        text = "".join(str(part.get("text") or part.get("refusal") or "") for part in spoken)
    text, inline = split_reasoning(text)
    # Gateways repeat one thought in several of these.
    thoughts = (
        *(message.reasoning_content, message.reasoning, message.thinking),
        *(message.reasoning_details, message.thinking_blocks, parts, inline),
    )
    reasoning = next(filter(None, ("\n\n".join(_texts(thought)) for thought in thoughts)), "")
    return well_formed(text), well_formed(reasoning.strip())


def _is_thought(part: dict[str, Any]) -> bool:
    kind = str(part.get("type"))
    return bool(part.get("thought")) or "think" in kind or "reason" in kind or "thought" in kind


def _texts(thought: Any) -> Iterator[str]:
    if isinstance(thought, dict):
        thought = [thought.get(key) for key in _THOUGHT_KEYS]
    if isinstance(thought, list):
        for item in thought:
            yield from _texts(item)
    elif isinstance(thought, str) and thought.strip():
        yield thought


def _tool_call(call: _Call) -> ToolCall:
    arguments = call.function.arguments or ""
    return ToolCall(
        id=well_formed(call.id or ""),
        tool=well_formed(call.function.name or ""),
        arguments_json=well_formed(arguments) if isinstance(arguments, str) else to_json(arguments),
    )


def _stated(error: Any) -> Any:
    # Some servers send an error with empty fields beside every good reply.
    return error if not isinstance(error, dict) or any(error.values()) else None


def _error_within(error: Any) -> ModelError:
    code = error.get("code") if isinstance(error, dict) else None
    status = int(code) if isinstance(code, int | str) and str(code).isdecimal() else 0
    return error_for_status(status if 400 <= status < 600 else 502, to_json(error), {})


def _not_a_completion(body: Any) -> ModelError:
    if isinstance(body, dict) and _stated(body.get("error")):
        return _error_within(body["error"])
    kind = BrokenOutputError if is_broken_output(text := to_json(body)) else TransientError
    return kind(f"the response is not a chat completion: {text}")
