"""Turning a provider's refusal of its own model's output into the reply that the model gave."""

import re
from collections.abc import Sequence
from typing import Any

from vitascope._core.steps import parsed_arguments
from vitascope._core.text import to_json, well_formed
from vitascope._llm.reply import Reply
from vitascope.v1.trajectory_pb2 import REPLY_FLAW_UNSPECIFIED, ReplyFlaw, ToolCall

_NO_TOOL = "malformed_call"
_NOT_SHOWN = "(the provider could not parse this call, and did not pass it on)"


def empty_reply(flaw: ReplyFlaw.ValueType = REPLY_FLAW_UNSPECIFIED) -> Reply:
    return Reply("", "", [], {"role": "assistant", "content": None}, flaw)


def as_reply(output: str, tools: Sequence[dict[str, Any]]) -> Reply:
    """Make a reply of broken output: with tools, a call that fails, so that the agent is told."""
    output = well_formed(output.strip())
    if not tools:
        return empty_reply()
    offered = {tool["function"]["name"] for tool in tools}
    name = next((word for word in re.findall(r"[\w.-]+", output) if word in offered), _NO_TOOL)
    written = output or _NOT_SHOWN
    arguments = written if parsed_arguments(written) is None else to_json(written)
    function = {"name": name, "arguments": to_json({"malformed_arguments": written})}
    message = {
        "role": "assistant",
        "content": None,
        "tool_calls": [{"id": "", "type": "function", "function": function}],
    }
    return Reply("", "", [ToolCall(tool=name, arguments_json=arguments)], message)
