"""The one reader of logged messages, whichever provider or library spelled them.

What it does not understand is left out and named in `Message.unread`, which an importer passes on
with `dialogue.unread_in`. A message that cannot be read at all raises `ValueError`.
"""

from collections.abc import Iterable, Iterator
from typing import Any

from pydantic import BaseModel, ConfigDict, SkipValidation, field_validator, model_validator

from vitascope._chat.contents import speech_of, tool_results_of
from vitascope._chat.dialogue import Message, Role, Timing
from vitascope._chat.envelopes import ROLES, opened
from vitascope._chat.fields import Fields, quoted
from vitascope._chat.lenient import Dollars, Time, as_text, nanoseconds
from vitascope._chat.parts import text_of
from vitascope._chat.pieces import Piece, ReplyEnd, Result, Thought, Unread
from vitascope._chat.usage import LoggedTokens
from vitascope._core.errors import unknown_name
from vitascope.v1 import trajectory_pb2 as pb

_NO_ROLE = "a part with no message around it was not read, since it has no speaker"


class ChatMessage(BaseModel):
    model_config = ConfigDict(arbitrary_types_allowed=True, allow_inf_nan=False)

    role: Role
    pieces: SkipValidation[list[Piece]] = []
    is_item: bool = False
    """It was logged beside the messages, and may be a part of the reply before it."""
    usage: LoggedTokens = None
    has_usage: bool = False
    cost: Dollars = None
    timestamp: Time = None
    model: str = ""

    @model_validator(mode="before")
    @classmethod
    def _read(cls, value: Any) -> Any:
        if isinstance(value, list) and len(value) == 2 and isinstance(value[0], str):
            value = {"role": value[0], "content": value[1]}  # LangChain's pairs.
        if not isinstance(value, dict):
            raise ValueError("expected a JSON object")
        fields, is_item = opened(value)
        if (role := fields.take("role")) not in ROLES:
            return {} if role is None else {"role": role}
        notes = _side_notes(fields) | {"role": role, "is_item": is_item}
        pieces = tool_results_of(fields) if ROLES[role] == "tool" else speech_of(fields)
        if is_item:
            pieces = [Unread(_NO_ROLE) if isinstance(p, str) else p for p in pieces]
        if fields.left:
            is_blank = not any(p.body if isinstance(p, Result) else p for p in pieces)
            fields.take_all("name", "status")
            pieces += [
                Unread(f"{quoted(key)} in a message of the {ROLES[role]} was not read")
                for key in fields.unread(labels_too=is_blank)
                if key in notes or key not in cls.model_fields
            ]
        return fields.left | notes | {"pieces": pieces}

    @field_validator("role", mode="before")
    @classmethod
    def _known_role(cls, role: str) -> Role:
        if role not in ROLES:
            raise ValueError(unknown_name("role", as_text(role[:40]), ROLES))
        return ROLES[role]

    @property
    def unread(self) -> list[str]:
        warnings = [piece.warning for piece in self.pieces if isinstance(piece, Unread)]
        return warnings + ["a message's usage was not read"] * (self.has_usage and not self.usage)

    def messages(self) -> list[Message]:
        """What it says, and any results that it carries, in order."""
        messages, unread = list(self._split()), self.unread
        if not messages:  # Only a reply that truly holds nothing is an empty one.
            is_empty = not (unread or self.is_item or self.role == "tool")
            messages.append(Message(self.role if is_empty else "system"))
        first = next((each for each in messages if each.role != "tool"), messages[0])
        first.unread = unread
        first.offered = [piece for piece in self.pieces if isinstance(piece, pb.Tool)]
        if self.usage and first.role != "tool":
            first.usage = self.usage.as_usage(self.cost)
        if self.timestamp:
            for message in messages:
                message.timing = Timing(nanoseconds(self.timestamp))
        return messages

    def _split(self) -> Iterator[Message]:
        reply: list[Piece] = []
        results: list[Message] = []
        for piece in self.pieces:
            is_speech = isinstance(piece, str | Thought) and bool(piece)
            if self.role == "assistant" and results and (is_speech or isinstance(piece, ReplyEnd)):
                yield from self._spoken(reply) + results
                reply, results = [], []
            if isinstance(piece, Result):
                text, outcome = text_of(piece.body), piece.outcome
                results.append(
                    Message("tool", text, call_id=piece.call_id, tool=piece.tool, outcome=outcome)
                )
            else:
                reply.append(piece)
        spoken = self._spoken(reply)
        yield from spoken + results if self.role == "assistant" else results + spoken

    def _spoken(self, pieces: list[Piece]) -> list[Message]:
        if not pieces:
            return []
        words = [piece for piece in pieces if isinstance(piece, str) and piece]
        thoughts = {piece.text: 0 for piece in pieces if isinstance(piece, Thought) and piece.text}
        calls = [piece for piece in pieces if isinstance(piece, pb.ToolCall)]
        if calls and self.role != "assistant":
            raise ValueError(f"a {self.role} message has tool calls")
        if not (words or thoughts or calls):
            return []
        return [Message(self.role, "\n".join(words), "\n".join(thoughts), calls)]


def _side_notes(fields: Fields) -> dict[str, Any]:
    usage, model = fields.take("usage", "usage_metadata"), fields.take("model")
    for about in fields.take_all("response_metadata", "metadata"):
        if isinstance(about, dict):
            noted = Fields(about)
            usage = usage or noted.take("token_usage", "usage", "total_usage")
            model = model or noted.take("model_name", "model")
    return {
        "usage": usage or None,
        "has_usage": bool(usage),
        "cost": fields.take("cost"),
        "timestamp": fields.take("timestamp", "created_at"),
        "model": as_text(model) if isinstance(model, str) else "",
    }


def messages_of(chat: Iterable[ChatMessage]) -> list[Message]:
    """The conversation, with the items of one reply joined.

    A message of which nothing was understood is left out. Its warnings go with the one before it,
    or else with an empty system message.
    """
    messages: list[Message] = []
    unanswered: dict[str, str] = {}
    for logged in chat:
        for message in logged.messages():
            if logged.is_item and message.calls:  # A call is logged again once it is approved.
                message.calls = [c for c in message.calls if unanswered.get(c.id) != c.tool]
                message.role = "assistant" if message.calls else "system"
            unanswered.pop(message.call_id, None)
            unanswered |= {call.id: call.tool for call in message.calls if call.id}
            if messages and _continues(messages[-1], message, is_item=logged.is_item):
                messages[-1].extend(message)
            else:
                messages.append(message)
    return messages


def _continues(last: Message, message: Message, *, is_item: bool) -> bool:
    if message.role == "system" and not message.text:
        return True
    if last.role != message.role:
        return False
    has_only_reasoned = bool(last.reasoning) and not (last.text or last.calls)
    return has_only_reasoned or (is_item and bool(message.calls))
