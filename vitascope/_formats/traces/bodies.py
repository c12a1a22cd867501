"""Where the messages are in a request or a response that a span holds whole."""

import re
from typing import Any

from vitascope._chat.envelopes import is_message
from vitascope._chat.lenient import as_text, inner, parsed
from vitascope._chat.parts import is_part
from vitascope._chat.written import objects_in
from vitascope._formats.traces.spans import unquoted

_MESSAGES = ("messages", "contents", "input", "prompt")
_SYSTEM = ("system", "instructions", "system_instruction", "systemInstruction")
_DATA = re.compile(r"""\s*(\[\s*)*\{\s*["']""")
_RESPONSE = re.compile(r'\s*\[?\{\s*"(role|choices|id|content|candidates|tool_calls)"')
_OF_RESPONSES = ("usage", "usage_metadata", "usageMetadata", "finish_reason", "stop_reason")
_CALLS_LEFT_OUT = ("assistant", "None")
_SPEAKER = re.compile(r"^(system|developer|user|assistant|tool): ", re.MULTILINE)


def decoded(value: Any) -> Any:
    """The data in a text, which may be JSON or what Python prints. Otherwise the text."""
    value = parsed(unquoted(value))
    if isinstance(value, str) and is_data(value) and (found := objects_in(value)):
        return found[0] if len(found) == 1 and value.lstrip().startswith("{") else found
    return value


def is_data(text: str) -> bool:
    return _DATA.match(text) is not None


def holds_messages(given: Any) -> bool:
    """Whether the input or output of an agent, which may be any data, is a conversation."""
    body = _arguments(decoded(given))
    said = inner(body, "messages") or body
    return bool(said) and all(map(is_message, said if isinstance(said, list) else [said]))


def request_messages(given: Any) -> list[Any]:
    """The messages as they were logged, with any instructions first."""
    body = _arguments(decoded(given))
    if not isinstance(body, dict) or _is_message(body):
        return _prompt(body)
    said = next((body[key] for key in _MESSAGES if body.get(key)), None)
    if said is None:
        raise ValueError("it has no messages")
    places = (*(body.get(k) for k in _SYSTEM), *(inner(body, "config", k) for k in _SYSTEM))
    return [*instructions(next(filter(None, places), None)), *_prompt(said)]


def instructions(given: Any) -> list[Any]:
    content = inner(given, "parts") or inner(given, "content") or given
    if isinstance(content, list) and all(inner(each, "role") for each in content):
        return content
    return [{"role": "system", "content": content}] if content else []


def request_tools(given: Any) -> Any:
    body = _arguments(decoded(given))
    if isinstance(body, list):
        return [message["content"] for message in body if _declares_tool(message)]
    places = (("tools",), ("functions",), ("config", "tools"), ("toolConfig", "tools"))
    return next(filter(None, (inner(body, *path) for path in places)), None)


def response_messages(given: Any) -> list[Any]:
    """The messages of a response. A body in no known form is the model's answer, as it is."""
    body = decoded(given)
    if (choices := _choices(body)) and all(choices):
        return choices
    if inner(body, "object") == "response":
        return list(items) if isinstance(items := body.get("output"), list) else []
    for held in (inner(body, "output", "message"), inner(body, "message")):
        if _is_message(held):
            return [held]
    items = body if isinstance(body, list) else [body]
    if items and all(inner(each, "tool.name") for each in items):  # any-agent's calls.
        items = [{"name": each["tool.name"], "arguments": each.get("tool.args")} for each in items]
        return [{"role": "assistant", "tool_calls": items}]
    if items and all(inner(each, "toolCallId") for each in items):
        return [{"role": "assistant", "tool_calls": items}]
    if all(map(_is_message, items)):
        return items
    if all(map(_is_reply, items)):
        return [{"role": "assistant"} | each for each in items]
    if all(inner(each, "type") and is_part(each) for each in items):
        return [{"role": "assistant", "content": items}]
    if isinstance(body, str) and _RESPONSE.match(body):
        raise ValueError("it is not whole JSON")
    if isinstance(body, dict) and not body.keys().isdisjoint(_OF_RESPONSES):
        raise ValueError("it is a response of an unknown form")
    return [{"role": "assistant", "content": as_text(unquoted(given))}]


def _arguments(body: Any) -> Any:
    """The request itself, where a decorator logged the arguments of the function that made it."""
    if not (isinstance(body, dict) and body and body.keys() <= {"args", "kwargs"}):
        return body
    named, placed = body.get("kwargs"), body.get("args")
    if any(inner(named, key) for key in _MESSAGES):
        return named
    return placed[0] if isinstance(placed, list) and len(placed) == 1 else body


def _prompt(said: Any) -> list[Any]:
    if isinstance(said, str):
        if is_data(said) and not isinstance(parsed(said), dict):
            raise ValueError("it is not whole JSON")
        if not _SPEAKER.match(said):
            return [{"role": "user", "content": said}]
        pieces = _SPEAKER.split(said)[1:]  # Some libraries join the messages into one text.
        pairs = zip(pieces[::2], map(str.strip, pieces[1::2]), strict=True)
        return [{"role": r, "content": text} for r, text in pairs if (r, text) != _CALLS_LEFT_OUT]
    items = said if isinstance(said, list) else [said]
    if len(items) == 1 and isinstance(items[0], str | list):  # A batch of one.
        is_pair = isinstance(items[0], list) and isinstance(next(iter(items[0]), None), str)
        return items if is_pair else _prompt(items[0])
    return [message for message in items if not _declares_tool(message)]


def _declares_tool(message: Any) -> bool:
    # Langfuse's handler for LangChain lists the offered tools among the messages.
    content = inner(message, "content")
    if inner(message, "role") != "tool" or inner(message, "tool_call_id"):
        return False
    return bool(inner(content, "function", "name") or inner(content, "input_schema"))


def _choices(body: Any) -> list[dict[str, Any]]:
    listed = inner(body, "choices") or inner(body, "candidates") or inner(body, "generations")
    if isinstance(listed, list) and len(listed) == 1 and isinstance(listed[0], list):
        listed = listed[0]  # LangChain's batch of one.
    return list(map(_choice, listed)) if isinstance(listed, list) else []


def _choice(choice: Any) -> dict[str, Any]:
    held = inner(choice, "message") or inner(choice, "content")
    if isinstance(text := inner(choice, "text"), str) and not held:
        held = {"content": text}
    return {"role": "assistant", "finish_reason": "choice"} | held if isinstance(held, dict) else {}


def _is_message(value: Any) -> bool:
    # A structured answer may have a `type` or a `role` of its own.
    if not isinstance(value, dict):
        return False
    return is_message(value) or value.get("role") in ("assistant", "model")


def _is_reply(value: Any) -> bool:
    """A message that leaves out its role."""
    if not isinstance(value, dict):
        return False
    is_bare = value.keys() == {"content"}
    return is_bare or "tool_calls" in value or bool(inner(value, "content", "parts"))
