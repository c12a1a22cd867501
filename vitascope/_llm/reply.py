"""Reading a chat completion, in the forms that servers really send."""

import re
from dataclasses import dataclass
from typing import Any

from pydantic import BaseModel, Field, NonNegativeInt, ValidationError

from vitascope._llm.errors import ModelError, TransientError, error_for_status
from vitascope._text import to_json, well_formed
from vitascope.v1.trajectory_pb2 import ToolCall

Message = dict[str, Any]

# Servers with no reasoning parser leave the block in the text. A cut-off one never closes, and
# some chat templates open it in the prompt.
_LEADING_THOUGHT = re.compile(
    r"\s*<think>(.*?)(?:</think>|\Z)|((?:(?!<think>).)*?)</think>", re.DOTALL
)


@dataclass(frozen=True)
class Reply:
    text: str
    reasoning: str
    calls: list[ToolCall]
    message: Message
    """The provider's own message, to be sent back unchanged."""
    truncated: bool


class _CacheDetails(BaseModel):
    cached_tokens: NonNegativeInt | None = None


class TokenCounts(BaseModel):
    prompt_tokens: NonNegativeInt | None = None
    completion_tokens: NonNegativeInt | None = None
    prompt_tokens_details: _CacheDetails | None = None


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
    tool_calls: list[_Call] | None = None


class _Choice(BaseModel):
    message: _Message
    finish_reason: str | None = None


class _Completion(BaseModel):
    choices: list[_Choice] = Field(min_length=1)
    usage: TokenCounts | None = None


def read_completion(body: Any) -> tuple[Reply, TokenCounts | None]:
    try:
        completion = _Completion.model_validate(body)
    except ValidationError:
        raise _not_a_completion(body) from None
    choice = completion.choices[0]
    text, reasoning = _words(choice.message)
    raw = {key: value for key, value in body["choices"][0]["message"].items() if value is not None}
    raw = {"role": "assistant", "content": None} | raw
    calls = [_tool_call(call) for call in choice.message.tool_calls or ()]
    if not calls:
        raw.pop("tool_calls", None)  # Providers send an empty list, and refuse to take it back.
    return Reply(text, reasoning, calls, raw, choice.finish_reason == "length"), completion.usage


def _words(message: _Message) -> tuple[str, str]:
    text = message.content or message.refusal or ""
    if isinstance(text, list):
        text = "".join(str(part.get("text", "")) for part in text if part.get("type") == "text")
    thoughts = (message.reasoning_content, message.reasoning)
    reasoning = next((thought for thought in thoughts if thought and isinstance(thought, str)), "")
    if thought := _LEADING_THOUGHT.match(text):
        text, reasoning = text[thought.end() :], reasoning or thought[1] or thought[2] or ""
    return well_formed(text.strip()), well_formed(reasoning.strip())


def _tool_call(call: _Call) -> ToolCall:
    arguments = call.function.arguments or ""
    return ToolCall(
        id=well_formed(call.id or ""),
        tool=well_formed(call.function.name or ""),
        arguments_json=well_formed(arguments) if isinstance(arguments, str) else to_json(arguments),
    )


def _not_a_completion(body: Any) -> ModelError:
    """Some gateways report a provider's error under status 200."""
    error = body.get("error") if isinstance(body, dict) else None
    if isinstance(error, dict):
        code = error.get("code")
        is_status = isinstance(code, int) and 400 <= code < 600
        return error_for_status(error["code"] if is_status else 502, to_json(error), {})
    return TransientError(f"the response is not a chat completion: {to_json(body)}")
