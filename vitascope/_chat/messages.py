"""OpenAI's chat messages and tools, and the spellings that other libraries have for them."""

from collections.abc import Iterable, Iterator
from datetime import datetime
from typing import Annotated, Any

from pydantic import (
    AliasChoices,
    BeforeValidator,
    Field,
    ValidationError,
    WrapValidator,
    field_validator,
    model_validator,
)

from vitascope._chat.dialogue import Message, Role, Timing
from vitascope._chat.lenient import Count, Lenient
from vitascope._dates import year_first
from vitascope._errors import unknown_name
from vitascope._text import to_json, well_formed
from vitascope.v1 import trajectory_pb2 as pb

_ROLES: dict[str, Role] = {
    "system": "system",
    "developer": "system",
    "user": "user",
    "human": "user",
    "assistant": "assistant",
    "ai": "assistant",
    "model": "assistant",
    "tool": "tool",
    "function": "tool",
}
_CALL_PARTS = ("tool_call", "tool_use", "function_call")
_RESULT_PARTS = ("tool_call_response", "tool_result", "function_call_output", "function_response")
_REASONING_PARTS = ("reasoning", "thinking", "redacted_thinking")
_TEXT_PARTS = ("", "text", "input_text", "output_text", "summary_text", "reasoning_text", "refusal")


def _any_of(*names: str, default: Any = "") -> Any:
    return Field(default, validation_alias=AliasChoices(*names))


def _or_none(value: Any, validate: Any) -> Any:
    """A conversation is worth keeping even if such a side note cannot be read."""
    try:
        return validate(value)
    except ValidationError:
        return None


def _plausible(time: datetime | None) -> datetime | None:
    return time if time and 1971 < time.year < 2200 else None


IfReadable = WrapValidator(_or_none)
Time = Annotated[
    datetime | None,
    BeforeValidator(year_first),
    WrapValidator(lambda value, validate: _plausible(_or_none(value, validate))),
]
Dollars = Annotated[Annotated[float, Field(ge=0)] | None, IfReadable]


def nanoseconds(time: datetime | None) -> int:
    """A time with no offset is taken as local."""
    return round(time.timestamp() * 1e6) * 1000 if time else 0


def as_text(value: Any) -> str:
    return "" if value is None else well_formed(value) if isinstance(value, str) else to_json(value)


def _lifted(value: Any, *keys: str) -> Any:
    """An object with the fields of an inner one, such as a call's `function`, as its own."""
    if not isinstance(value, dict):
        return value
    key = next((key for key in keys if isinstance(value.get(key), dict)), None)
    return value | {"type": key} | value[key] if key else value


class ChatTool(Lenient):
    name: str = Field(min_length=1)
    description: str = _any_of("description", "doc")
    parameters: dict[str, Any] | None = _any_of(
        "parameters", "input_schema", "parameters_json_schema", "params", default=None
    )

    @model_validator(mode="before")
    @classmethod
    def _unwrap(cls, value: Any) -> Any:
        tool = _lifted(value, "function", "custom")
        is_built_in = isinstance(tool, dict) and tool.get("type") not in (None, "function")
        return {"name": tool["type"]} | tool if is_built_in else tool

    def as_tool(self) -> pb.Tool:
        schema = as_text(self.parameters)
        return pb.Tool(name=self.name, description=self.description, parameters_json=schema)


class _Call(Lenient):
    id: str = _any_of("call_id", "id")
    name: str
    arguments: Any = _any_of("arguments", "args", "input")

    @model_validator(mode="before")
    @classmethod
    def _unwrap(cls, value: Any) -> Any:
        return _lifted(value, "function", "custom")

    def as_call(self) -> pb.ToolCall:
        return pb.ToolCall(id=self.id, tool=self.name, arguments_json=as_text(self.arguments))


class _Part(_Call):
    """Text, reasoning, a call, a result, or something such as an image."""

    type: str = ""
    id: str = _any_of("tool_use_id", "call_id", "id")
    name: str = ""
    body: Any = _any_of(
        "text", "thinking", "refusal", "response", "result", "output", "content", "summary"
    )
    thought: bool = False
    is_error: bool = False

    @model_validator(mode="before")
    @classmethod
    def _unwrap(cls, value: Any) -> Any:
        if isinstance(value, str):
            return {"text": value}
        return _lifted(value, "function_call", "function_response")

    def words(self) -> str:
        return text_of(self.body) if self.type in _TEXT_PARTS else f"[{self.type}]"


def text_of(content: Any) -> str:
    """A list of text parts as their text. Other data, as a tool may return, stays JSON."""
    if isinstance(content, list) and content and all(map(_is_part, content)):
        return "\n".join(_Part.model_validate(part).words() for part in content)
    return as_text(content)


def _is_part(value: Any) -> bool:
    if not isinstance(value, dict):
        return False
    if value.get("type") in ("image", "image_url", "input_image"):
        return bool(value.keys() & {"source", "data", "image_url"})
    return value.get("type") in _TEXT_PARTS and bool(value.keys() & {"text", "content"})


class Tokens(Lenient):
    input: Count = _any_of("prompt_tokens", "input_tokens", default=0)
    output: Count = _any_of("completion_tokens", "output_tokens", default=0)

    def as_usage(self, cost: float | None = None) -> pb.Usage:
        return pb.Usage(
            requests=1,
            input_tokens=self.input,
            output_tokens=self.output,
            cost_usd=cost or None,
            unpriced_replies=0 if cost else 1,
        )


class ChatMessage(Lenient):
    role: Role
    content: Any = _any_of("content", "parts", "refusal", default=None)
    reasoning: Any = _any_of("reasoning_content", "reasoning", "thinking")
    tool_calls: list[_Call] = []
    function_call: _Call | None = None
    call_id: str = _any_of("tool_call_id", "call_id", "id")
    name: str = ""
    error: Any = _any_of("is_error", "error", default=False)
    status: Any = None
    usage: Annotated[Tokens | None, IfReadable] = None
    cost: Dollars = None
    timestamp: Time = None

    @model_validator(mode="before")
    @classmethod
    def _wrap_bare_part(cls, value: Any) -> Any:
        """The Responses API lists calls, results and reasoning beside the messages."""
        is_bare = isinstance(value, dict) and "role" not in value
        if is_bare and value.get("type") in _CALL_PARTS + _RESULT_PARTS + _REASONING_PARTS:
            return {"role": "assistant", "content": [value]}
        return value

    @field_validator("role", mode="before")
    @classmethod
    def _known_role(cls, role: Any) -> Role:
        if (name := str(role).strip().lower()) not in _ROLES:
            raise ValueError(unknown_name("role", name[:40], _ROLES))
        return _ROLES[name]

    def messages(self) -> Iterator[Message]:
        """Itself, after any results that it carries as parts."""
        parts = self._parts()
        results = [part for part in parts if part.type in _RESULT_PARTS]
        for part in results:
            text, outcome = text_of(part.body), _outcome(failed=part.is_error)
            yield Message("tool", text, call_id=part.id, tool=part.name, outcome=outcome)
        others = [part for part in parts if part.type not in _RESULT_PARTS]
        if others or not results:
            yield self._result() if self.role == "tool" else self._speech(others)

    def _parts(self) -> list[_Part]:
        items = self.content if isinstance(self.content, list) else [self.content]
        if self.role == "tool":  # Anything else in it is the tool's own data.
            lifted = (_lifted(item, "function_response") for item in items)
            items = [i for i in lifted if isinstance(i, dict) and i.get("type") in _RESULT_PARTS]
        return [
            _Part.model_validate(item if _has_part_form(item) else as_text(item))
            for item in items
            if item is not None
        ]

    def _result(self) -> Message:
        said = self.error if isinstance(self.error, str | dict) else None
        return Message(
            "tool",
            text_of(self.content) or as_text(said),
            call_id=self.call_id,
            tool=self.name,
            outcome=_outcome(failed=bool(self.error) or self.status == "error"),
            timing=Timing(nanoseconds(self.timestamp)),
        )

    def _speech(self, parts: list[_Part]) -> Message:
        thoughts, words = [text_of(self.reasoning or None)], []
        calls = list(self.tool_calls or filter(None, [self.function_call]))
        for part in parts:
            if part.type in _CALL_PARTS:
                calls += [] if self.tool_calls else [part]  # Some libraries give a call both ways.
            elif part.type in _REASONING_PARTS or part.thought:
                thoughts.append(text_of(part.body or None))
            else:
                words.append(part.words())
        if calls and self.role != "assistant":
            raise ValueError(f"a {self.role} message has tool calls")
        return Message(
            self.role,
            "\n".join(filter(None, words)),
            "\n".join(filter(None, dict.fromkeys(thoughts))),
            [call.as_call() for call in calls],
            usage=self.usage.as_usage(self.cost) if self.usage else None,
            timing=Timing(nanoseconds(self.timestamp)),
        )


def _outcome(*, failed: bool) -> pb.Outcome.ValueType:
    return pb.OUTCOME_ERROR if failed else pb.OUTCOME_OK


def _has_part_form(item: Any) -> bool:
    """Otherwise it is data that stands for its JSON, such as a structured answer."""
    if not isinstance(item, dict):
        return False
    kind = item.get("type")
    if not isinstance(kind, str):
        return bool(item.keys() & {"text", "function_call", "function_response"})
    return True


def messages_of(chat: Iterable[ChatMessage]) -> list[Message]:
    """Reasoning that was logged by itself goes with the reply that it led to."""
    messages: list[Message] = []
    for message in (each for logged in chat for each in logged.messages()):
        last = messages[-1] if messages else None
        if last and last.role == message.role and last.reasoning and not (last.text or last.calls):
            message.reasoning = f"{messages.pop().reasoning}\n{message.reasoning}".strip()
        messages.append(message)
    return messages
