"""Conversations for training, which have reasoning, calls, results and tools as tags in their text.

The tags are those of Hermes, which Qwen shares, and of Glaive.
"""

import re
from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import replace
from itertools import pairwise

from vitascope._chat.dialogue import Message
from vitascope._chat.lenient import as_text, parsed
from vitascope._chat.parts import pieces_of
from vitascope._chat.pieces import Unread
from vitascope._chat.tools import tools_of
from vitascope._chat.written import objects_in, split_thought
from vitascope.v1 import trajectory_pb2 as pb

_END = "<|endoftext|>"
_CALL = re.compile(
    r"<(tool_call|functioncall)>((?:(?!<\1>).)*?)(?:</\1>|(?=<\1>)|\Z)", flags=re.DOTALL
)
_RESULT_STARTS = ("<tool_response>", "FUNCTION RESPONSE:")
_RESULT = re.compile(r"<tool_response>(.*?)(?:</tool_response>|\Z)", re.DOTALL)
_TOOLS = re.compile(r"<tools>((?:(?!<tools>).)*?)</tools>|Use them if required -(.*)", re.DOTALL)
_SPEAKER = re.compile(r"(?:^|(?<=\s))(USER|ASSISTANT|FUNCTION RESPONSE): ")


def has_markup(messages: Sequence[Message]) -> bool:
    """Whether a call in the text got a result. If not, it is text that the user saw."""
    return any(
        asking.role == "assistant"
        and not asking.calls
        and _is_result(answer)
        and _CALL.search(asking.text)
        for asking, answer in pairwise(messages)
    )


def without_markup(messages: Sequence[Message]) -> list[Message]:
    """The messages as a model server would have given them."""
    read: list[Message] = []
    for message, after in pairwise([*messages, Message("system")]):
        if _is_result(message):
            asked = len(read[-1].calls) if read and not _is_result(after) else 1
            read += _results(message, asked)
        else:
            read.append(_reply(message) if message.role == "assistant" else message)
    return read


def tools_in_prompt(messages: Sequence[Message]) -> list[pb.Tool]:
    for message in messages:
        for found in _TOOLS.finditer(message.text) if message.role == "system" else ():
            with suppress(ValueError):
                if tools := tools_of(objects_in(found[1] or found[2] or "")):
                    return tools
    return []


def turns_of(chat: str) -> list[dict[str, str]]:
    """Split one of Glaive's conversations, which is one text with a label before each turn."""
    before, *rest = _SPEAKER.split(chat)
    if before.strip():
        raise ValueError("chat: expected it to begin with USER:")
    return [
        {"role": label.replace(" ", "_"), "content": text.strip()}
        for label, text in zip(rest[::2], rest[1::2], strict=True)
    ]


def _is_result(message: Message) -> bool:
    is_wrapped = message.role == "user" and message.text.lstrip().startswith(_RESULT_STARTS)
    return is_wrapped or message.role == "tool"


def _reply(message: Message) -> Message:
    thought, text = split_thought(message.text.replace(_END, ""))
    calls, unread = list(message.calls), list(message.unread)

    def take_call(found: re.Match[str]) -> str:
        try:
            pieces = pieces_of({"type": "tool_call", "value": found[2]})
        except ValueError:
            unread.append(f"a <{found[1]}> that is not a call was kept as the agent's text")
            return found[0]
        calls.extend(p for p in pieces if isinstance(p, pb.ToolCall) and not message.calls)
        unread.extend(p.warning for p in pieces if isinstance(p, Unread))
        return ""

    text = _CALL.sub(take_call, text).strip()
    reasoning = "\n".join(filter(None, (message.reasoning, thought)))
    return replace(message, text=text, reasoning=reasoning, calls=calls, unread=unread)


def _results(message: Message, asked: int) -> Iterator[Message]:
    """Split a turn that answers several calls, with a tag for each or with a list."""
    text = message.text.strip()
    listed = parsed(text) if asked > 1 and not message.call_id else None
    if text.startswith("<tool_response>"):
        for inner in _RESULT.findall(text):
            yield _tagged_result(replace(message, role="tool", text=inner.strip()))
        if rest := _RESULT.sub("", text).replace("\\n", "").strip():
            if message.role == "user":
                yield replace(message, text=rest)
            else:
                yield Message("system", unread=["text beside a <tool_response> was not read"])
    elif isinstance(listed, list) and len(listed) == asked:
        yield from (replace(message, text=as_text(each)) for each in listed)
    else:
        yield replace(message, role="tool", text=text.removeprefix("FUNCTION RESPONSE:").strip())


def _tagged_result(result: Message) -> Message:
    """Unwrap a result that Hermes put in an object with the tool's name."""
    for wrapper in objects_in(result.text)[:1] if result.text.startswith("{") else ():
        if wrapper.keys() - {"tool_call_id"} == {"name", "content"}:
            result.tool, result.text = as_text(wrapper["name"]), as_text(wrapper["content"])
    return result
