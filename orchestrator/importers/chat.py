"""JSON Lines of conversations in OpenAI's chat form."""

import json
from collections.abc import Iterable, Iterator
from typing import Annotated, Any

from pydantic import AliasChoices, BeforeValidator, Field

from orchestrator.importers.log import Episode, Format, Log, by_file, ungraded
from orchestrator.importers.records import Problems, Record, file_stem
from vitascope._chat.dialogue import Message, trajectory_of, unread_in
from vitascope._chat.lenient import IfReadable, Lenient, Time, nanoseconds
from vitascope._chat.messages import ChatMessage, messages_of
from vitascope._chat.parts import text_of
from vitascope._chat.tools import ChatTool
from vitascope._chat.usage import Tokens

_SUITE = "logs"
_TOOL_KEYS = ("tools", "functions")
_TIME_KEYS = ("created_at", "created", "timestamp")
# A table's column holds a list as its JSON text.
_MaybeText = BeforeValidator(lambda v: json.loads(v or "[]") if isinstance(v, str) else v)


class _Conversation(Lenient):
    id: str = Field("", validation_alias=AliasChoices("id", "task_id", "conversation_id"))
    messages: Annotated[list[ChatMessage], _MaybeText]
    system: Any = None
    tools: Annotated[list[ChatTool], _MaybeText, IfReadable] | None = Field(
        None, validation_alias=AliasChoices(*_TOOL_KEYS)
    )
    model: Annotated[str | None, IfReadable] = None
    usage: Annotated[Tokens | None, IfReadable] = None
    time: Time = Field(None, validation_alias=AliasChoices(*_TIME_KEYS))


def _read(records: Iterable[Record], problems: Problems) -> Iterator[Log]:
    return by_file(records, lambda record: _episode(record, problems), problems)


def _episode(record: Record, problems: Problems) -> Episode:
    chat = _Conversation.model_validate(record.value)
    messages = [Message("system", text_of(chat.system)), *messages_of(chat.messages)]
    trajectory = trajectory_of(messages, [tool.as_tool() for tool in chat.tools or ()])
    if not trajectory.steps:
        raise ValueError("messages: there is none from the user or the assistant")
    if began := next(filter(None, [*(m.timestamp for m in chat.messages), chat.time]), None):
        trajectory.setting.current_time = began.isoformat(timespec="seconds")
    task_id = (
        chat.id.strip() or f"{file_stem(record.path)}:{record.within.strip('[]') or record.line}"
    )
    episode = ungraded(record, _SUITE, task_id, trajectory)
    episode.model = chat.model or ""
    if chat.usage and not episode.trial.usage.HasField("agent"):
        episode.trial.usage.agent.CopyFrom(chat.usage.as_usage())
    if times := [nanoseconds(m.timestamp) for m in chat.messages if m.timestamp]:
        episode.took(min(times), max(times))
    for warning in unread_in(messages):
        problems.warn(record, warning)
    if chat.tools is None and any(map(record.value.get, _TOOL_KEYS)):
        problems.warn(record, "its tools were not kept: expected a list, with a name for each")
    if not began and any(map(record.value.get, _TIME_KEYS)):
        problems.warn(record, "its time was not kept: write it as YYYY-MM-DD HH:MM")
    return episode


FORMAT = Format('chat JSON Lines of {"id", "messages"}', lambda value: "messages" in value, _read)
