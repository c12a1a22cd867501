"""The messages in the span of a model or an agent, in whichever convention it has them."""

from collections.abc import Callable, Iterator
from typing import Any

from vitascope._chat.dialogue import Message, unread_in
from vitascope._chat.envelopes import ROLES
from vitascope._chat.lenient import as_text, inner, parsed
from vitascope._chat.messages import ChatMessage, messages_of
from vitascope._chat.parts import is_part
from vitascope._chat.tools import tools_of
from vitascope._formats.common.records import cause_of
from vitascope._formats.traces import bodies, events
from vitascope._formats.traces.attributes import listed
from vitascope._formats.traces.spans import Span
from vitascope.v1 import trajectory_pb2 as pb

ADK, LANGFUSE = "gcp.vertex.agent.", "langfuse.observation."
REDACTED = ("__REDACTED__", "<elided>", "redacted-by-litellm")
_Place = tuple[str, Any, Callable[[Any], list[Any]]]
"""An attribute's name and value, and how to find the logged messages in it."""


def inputs(span: Span) -> list[Message]:
    """What was sent. Whatever cannot be read is added to the span's warnings."""
    said = _first_readable(span, _input_places(span))
    given = span.first("gen_ai.system_instructions")
    system = bodies.instructions(_parts_or_text(given))
    messages = _read(span, "gen_ai.system_instructions", system) + said
    if any(message.role == "user" and _is_blank(message) for message in messages):
        span.warn("the text of a user's message was not recorded")
    return _joined([m for m in messages if not _is_blank(m)], only_calls=True)


def outputs(span: Span) -> list[Message]:
    """The reply, with the results of any tools that the provider ran."""
    said = _first_readable(span, _output_places(span), is_reply=True)
    if span.kind != "model":
        return said
    return _joined([m for m in said if m.role in ("assistant", "tool")], only_calls=False)


def plain_value(span: Span, side: str) -> str:
    """The `input` or `output` of a whole agent, if it is words and not data."""
    value = bodies.decoded(span.first(f"{side}.value", LANGFUSE + side))
    if isinstance(value, dict) and value.keys() <= {"args", "kwargs"}:
        value = value.get("args") or value.get("kwargs")
    if isinstance(value, list) and len(value) == 1:
        value = value[0]
    if isinstance(value, dict):
        value = next(iter(value.values())) if len(value) == 1 else value.get(side)
    is_words = isinstance(value, str) and value not in REDACTED and not bodies.is_data(value)
    return as_text(value) if is_words else ""


def tools_offered(span: Span) -> list[pb.Tool]:
    """The tools that a request offered, or none unless the whole list can be read."""
    offered = (
        span.first("gen_ai.tool.definitions", "ai.prompt.tools")
        or [inner(tool, "json_schema") for tool in listed(span, "llm.tools")]
        or listed(span, "llm.request.functions")
        or bodies.request_tools(span.first(ADK + "llm_request", LANGFUSE + "input"))
        or span.first(LANGFUSE + "metadata.tools")
    )
    try:
        return [] if span.dropped_attributes or offered in REDACTED else tools_of(offered)
    except ValueError:
        span.warn("its list of tools was not read")
        return []


def model_of(span: Span) -> str:
    keys = ("gen_ai.request.model", "llm.model_name", "gen_ai.response.model", "ai.model.id")
    return as_text(span.first(*keys, LANGFUSE + "model.name"))


def _input_places(span: Span) -> Iterator[_Place]:
    for key in ("gen_ai.input.messages", "ai.prompt.messages"):
        yield key, span.first(key), _whole_list
    for key in ("llm.input_messages", "gen_ai.prompt"):
        yield key, listed(span, key), _with_roles
    yield "the messages in its events", events.inputs(span), list
    for key in (ADK + "llm_request", "gen_ai.prompt", "ai.prompt"):
        yield key, span.first(key), bodies.request_messages
    for key in (LANGFUSE + "input", "input.value"):
        if span.kind == "model" or bodies.holds_messages(span.first(key)):
            yield key, span.first(key), bodies.request_messages


def _output_places(span: Span) -> Iterator[_Place]:
    def replies(value: Any) -> list[Any]:
        return [{"role": "assistant"} | m if _lacks_role(m) else m for m in _whole_list(value)]

    yield "gen_ai.output.messages", span.first("gen_ai.output.messages"), replies
    yield "ai.response", _ai_sdk_reply(span), list
    for key in ("llm.output_messages", "gen_ai.completion"):
        yield key, listed(span, key), replies
    yield "the reply in its events", events.outputs(span), list
    for key in (ADK + "llm_response", "gen_ai.completion", "gen_ai.output"):
        yield key, span.first(key), bodies.response_messages
    for key in (LANGFUSE + "output", "output.value"):
        if span.kind == "model":
            yield key, span.first(key), bodies.response_messages
        elif bodies.holds_messages(span.first(key)):
            yield key, span.first(key), bodies.request_messages


def _first_readable(
    span: Span, places: Iterator[_Place], *, is_reply: bool = False
) -> list[Message]:
    """The messages in the first of a span's places that is neither cut short nor blank."""
    blank: list[Message] = []
    failure = ""
    for key, value, find in places:
        if value in (None, [], {}, "{}", *REDACTED):
            continue
        earlier = len(span.warnings)
        try:
            logged = find(value)
        except ValueError as error:
            failure = failure or f"{key} was not read: {cause_of(error)}"
            continue
        found = _read(span, key, _first_choice(span, logged) if is_reply else logged)
        if not all(map(_is_blank, found)):
            return found
        failure, blank = failure or "".join(span.warnings[earlier:][:1]), blank or found
        del span.warnings[earlier:]
        if any(mark in as_text(value) for mark in REDACTED):
            blank = []
            break
    if failure:
        span.warn(failure)
    return [] if failure else blank


def _read(span: Span, key: str, logged: list[Any]) -> list[Message]:
    """Read logged messages. One that cannot be read is left out, with a warning."""
    chat: list[ChatMessage] = []
    called: set[str] = set()
    for each in logged:
        try:
            read = ChatMessage.model_validate(_tidied(each, called))
            called.update(call.tool for said in read.messages() for call in said.calls)
            chat.append(read)
        except ValueError as error:
            span.warn(f"a message of {key} was not read: {cause_of(error)}")
    messages = messages_of(chat)
    span.warnings += unread_in(messages)
    for message in messages:
        if message.text in REDACTED:
            span.warn("the text of a message was redacted")
            message.text = ""
        message.unread = []
    return [message for message in messages if message.role != "system" or message.text]


def _tidied(message: Any, called: set[str]) -> Any:
    """Undo what libraries do to a message to fit it into attributes."""
    if not isinstance(message, dict):
        return message
    content, role = message.get("content"), message.get("role")
    if isinstance(content, dict) and isinstance(content.get("parts"), list):
        return {"role": role or "user"} | content  # A Gemini message within the message.
    if isinstance(role, str) and role in called and role not in ROLES:  # LangChain.js.
        return message | {"role": "tool", "name": role}
    calls = parsed(content)
    if isinstance(calls, list) and calls and all(inner(c, "function", "name") for c in calls):
        return message | {"role": "assistant", "content": None, "tool_calls": calls}
    return message | {"content": _parts_or_text(content)} if content else message


def _parts_or_text(content: Any) -> Any:
    """Parse text that is the JSON of parts. Other JSON is what somebody said."""
    parts = parsed(content)
    is_parts = isinstance(parts, list) and any(map(is_part, parts))
    return parts if is_parts and all(isinstance(part, dict) for part in parts) else content


def _whole_list(value: Any) -> list[Any]:
    found = bodies.decoded(value)
    if not isinstance(found, list):
        raise ValueError("it is not a JSON list; a limit on its length may have cut it")
    return [parsed(each) for each in found]


def _with_roles(messages: list[Any]) -> list[Any]:
    # Only a bare prompt has no role. Among messages, the role was lost.
    is_prompt = len(messages) == 1 and _lacks_role(messages[0])
    return [{"role": "user"} | messages[0]] if is_prompt else messages


def _lacks_role(message: Any) -> bool:
    return isinstance(message, dict) and message.keys().isdisjoint(("role", "type"))


def _ai_sdk_reply(span: Span) -> list[Any]:
    def first(name: str) -> Any:
        return span.first(f"ai.response.{name}", f"ai.result.{name}")

    reply = {
        "content": as_text(first("text") or first("object")),
        "reasoning": first("reasoning"),
        "tool_calls": first("toolCalls"),
    }
    is_recorded = any(reply.values()) or "ai.response.text" in span.attributes
    return [{"role": "assistant"} | reply] * is_recorded


def _first_choice(span: Span, logged: list[Any]) -> list[Any]:
    """Keep the first of several alternative replies, or all the items of one reply."""
    if span.kind != "model" or len(logged) < 2:
        return logged
    settings = parsed(span.first("llm.invocation_parameters"))
    count = span.first("gen_ai.request.choice.count") or inner(settings, "n")
    ended = [each for each in logged if inner(each, "finish_reason")]
    replies = [m for m in _read(span, "its reply", ended) if m.role == "assistant"]
    calls = [(call.tool, call.arguments_json) for reply in replies for call in reply.calls]
    is_repeated = sum(bool(reply.text) for reply in replies) > 1 or len(set(calls)) < len(calls)
    if count in (None, 1, "1") and not is_repeated:
        return logged
    span.warn(f"of its {len(logged)} choices of reply, only the first was read")
    return logged[:1]


def _is_blank(message: Message) -> bool:
    return not (message.text or message.calls or message.reasoning or message.role == "tool")


def _joined(messages: list[Message], *, only_calls: bool) -> list[Message]:
    """Join the items of one reply, which some libraries log as separate messages."""
    joined: list[Message] = []
    for message in messages:
        last = joined[-1] if joined else None
        is_one = last and last.role == message.role == "assistant"
        if last and is_one and (not only_calls or (last.calls and message.calls)):
            last.extend(message)
        else:
            joined.append(message)
    return joined
