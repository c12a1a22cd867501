"""A trainer's prompt and completion as a trajectory."""

import json
import re
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from dataclasses import dataclass
from math import isnan
from numbers import Real
from typing import Any

from pydantic import TypeAdapter, ValidationError

from vitascope._chat.dialogue import Message, trajectory_of
from vitascope._chat.lenient import as_text
from vitascope._chat.messages import ChatMessage, messages_of
from vitascope._chat.tools import ChatTool
from vitascope._core.errors import InputError, validation_message
from vitascope._core.text import shorten, split_stop
from vitascope._llm.reasoning import split_reasoning
from vitascope.v1 import trajectory_pb2 as pb

_MESSAGES = TypeAdapter(list[ChatMessage])
_TOOLS = TypeAdapter(list[ChatTool])
_CALL = re.compile(r"<tool_call>((?:(?!<tool_call>).)*?)</tool_call>", re.DOTALL)
# Decoding drops a template's special tokens, and leaves the names of the roles.
_RESULT = re.compile(
    r"(?:(?:user|tool)\n)?<tool_response>(.*?)</tool_response>(?:\s*assistant\n)?", re.DOTALL
)


@dataclass(frozen=True)
class Rollout:
    trajectory: pb.Trajectory
    outcome: float | None
    unreadable: str = ""
    """What is wrong with the completion. The trajectory is then empty."""


def read_rollout(prompt: Any, completion: Any, tools: Any, outcome: Any) -> Rollout:
    """Read a rollout from text or messages. Bad data raises, and a bad completion does not."""
    with _reading("a prompt"):
        asked = _messages(_plain(prompt), "user")
        given = len(trajectory_of(asked).steps)
    with _reading("the tools"):
        listed = json.loads(tools or "[]") if isinstance(tools, str) else _plain(tools)
        offered = [tool.as_tool() for tool in _TOOLS.validate_python(listed or [])]
    try:
        with _reading("a completion"):
            made = _messages(completion, "assistant") or [Message("assistant")]
            trajectory = trajectory_of([*asked, *map(_without_markup, made)], offered)
    except InputError as error:
        return Rollout(pb.Trajectory(), None, str(error))
    for step in trajectory.steps[:given]:
        step.given = step.kind != pb.STEP_KIND_USER  # The policy does not answer for these.
    return Rollout(trajectory, _outcome(outcome))


def split_turns(text: str) -> list[dict[str, str]]:
    """The decoded text of several turns, with the tools' results between them, as messages."""
    messages: list[dict[str, str]] = []
    unanswered = 0
    for place, piece in enumerate(_RESULT.split(text)):
        if place % 2 and unanswered:
            messages.append({"role": "tool", "content": piece.strip()})
            unanswered -= 1
        elif place % 2:  # No call asked for it, so the policy wrote it.
            messages.append({"role": "assistant", "content": f"<tool_response>{piece}"})
        elif piece.strip():
            messages.append({"role": "assistant", "content": piece})
            unanswered = len(_without_markup(Message("assistant", piece)).calls)
    return messages


def _messages(given: Any, role: str) -> list[Message]:
    listed = [{"role": role, "content": given}] if isinstance(given, str) else given
    return messages_of(_MESSAGES.validate_python(listed))


def _without_markup(message: Message) -> Message:
    """Take out reasoning and calls as a model server would. Broken markup stays, to be seen."""
    if message.role != "assistant":
        return message
    words, reasoning = split_reasoning(message.text)
    message.text, _ = split_stop(words)
    message.reasoning = message.reasoning or reasoning
    for found in _CALL.finditer(words):
        if call := _call(found[1]):
            message.calls.append(call)
            message.text = message.text.replace(found[0], "", 1).strip()
    return message


def _call(text: str) -> pb.ToolCall | None:
    try:
        call = json.loads(text)
        return pb.ToolCall(
            tool=as_text(call["name"]), arguments_json=as_text(call.get("arguments"))
        )
    except (ValueError, TypeError, KeyError, RecursionError):
        return None


def _plain(value: Any) -> Any:
    """Turn a table's arrays into lists, and drop the nulls that pad each row."""
    if hasattr(value, "tolist"):
        value = value.tolist()
    if isinstance(value, Mapping):
        return {key: _plain(item) for key, item in value.items() if item is not None}
    return [_plain(item) for item in value] if isinstance(value, list | tuple) else value


def _outcome(given: Any) -> float | None:
    value = _plain(given)
    if value is None or (isinstance(value, float) and isnan(value)):
        return None
    if not (isinstance(value, Real) and 0 <= float(value) <= 1):
        raise InputError(f"an outcome is a number from 0 to 1, not {shorten(repr(value), 60)}")
    return float(value)


@contextmanager
def _reading(what: str) -> Iterator[None]:
    try:
        yield
    except ValueError as error:
        cause = validation_message(error) if isinstance(error, ValidationError) else error
        raise InputError(f"cannot read {what}: {cause}") from None
