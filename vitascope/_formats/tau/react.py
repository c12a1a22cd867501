"""tau-bench's `act` and `react` agents, which write their calls and replies as JSON in text."""

import json
from collections.abc import Sequence
from itertools import pairwise

from vitascope._chat.dialogue import Message
from vitascope._chat.lenient import as_text
from vitascope.v1 import trajectory_pb2 as pb

_ACTION = "Action:"
_RESULT = "API output: "


def with_actions_as_calls(messages: Sequence[Message]) -> Sequence[Message]:
    """Turn written actions into tool calls. Other agents' messages are left as they are."""
    if not any(m.role == "system" and f"\n{_ACTION}\n" in m.text for m in messages):
        return messages
    for message in messages:
        if message.role == "assistant" and not message.calls:
            _parse(message)
    for asking, answer in pairwise(messages):
        if asking.calls and answer.role == "user":
            answer.role, answer.text = "tool", answer.text.removeprefix(_RESULT)
    return messages


def _parse(message: Message) -> None:
    """Read a message's action. One that cannot be read went to the user as it was."""
    thought, _, written = message.text.rpartition(_ACTION)
    message.reasoning = thought.strip().removeprefix("Thought:").strip() or message.reasoning
    message.text = written.strip()
    try:
        action = json.loads(written)
        name, arguments = as_text(action["name"]), action["arguments"]
        if name == "respond":
            message.text = as_text(arguments["content"])
        else:
            call = pb.ToolCall(tool=name, arguments_json=as_text(arguments))
            message.text, message.calls = "", [call]
    except (ValueError, KeyError, TypeError):
        return
