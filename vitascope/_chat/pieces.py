"""What the parts of a message come to, whatever their spelling."""

from dataclasses import dataclass
from typing import Any

from vitascope.v1 import trajectory_pb2 as pb


@dataclass
class Thought:
    text: str


@dataclass
class Result:
    body: Any
    """Text, parts or the tool's own data."""
    call_id: str = ""
    tool: str = ""
    outcome: pb.Outcome.ValueType = pb.OUTCOME_OK


@dataclass
class ReplyEnd:
    """The end of a reply, in a logged message that holds several."""


@dataclass
class Unread:
    warning: str


Piece = str | Thought | pb.ToolCall | Result | pb.Tool | ReplyEnd | Unread
"""Text is what was said, and a tool is one that the agent is shown to have had."""
