"""Messages, with what a log says beside them, as an episode."""

from typing import Annotated, Any

from pydantic import AliasChoices, Field

from vitascope._chat import markup
from vitascope._chat.dialogue import Message, trajectory_of, unread_in
from vitascope._chat.fields import Fields
from vitascope._chat.lenient import IfReadable, Lenient, Time, nanoseconds, parsed
from vitascope._chat.messages import ChatMessage, messages_of
from vitascope._chat.parts import answers_a_call, is_part
from vitascope._chat.tools import tools_of
from vitascope._chat.usage import LoggedTokens
from vitascope._formats.common.importer import Episode, ungraded
from vitascope._formats.common.records import Problems, Record, file_stem
from vitascope.v1 import trajectory_pb2 as pb

_SUITE = "logs"
SYSTEM_KEYS = ("system", "system_instruction", "system_prompt", "instructions")
_TIME_KEYS = ("created_at", "created", "timestamp")
_USAGE_KEYS = ("usage", "usage_metadata")


class _Conversation(Lenient):
    id: str = Field("", validation_alias=AliasChoices("id", "task_id", "conversation_id"))
    messages: list[ChatMessage]
    model: Annotated[str | None, IfReadable] = Field(
        None, validation_alias=AliasChoices("model", "model_id", "model_version")
    )
    usage: LoggedTokens = Field(None, validation_alias=AliasChoices(*_USAGE_KEYS))
    time: Time = Field(None, validation_alias=AliasChoices(*_TIME_KEYS))


def episode_of(
    record: Record, logged: dict[str, Any], problems: Problems, *, is_for_training: bool = False
) -> Episode:
    """Make an episode of a chat record. Raises `ValueError` if it holds no conversation.

    `logged` has `messages` in any provider's spelling, and may have `id`, `model`, `tools`,
    `system`, `usage` and `created_at`. With `is_for_training`, tags in the text are read as calls.
    """
    chat = _Conversation.model_validate(logged | {"messages": _with_parts(logged.get("messages"))})
    config = logged.get("config")  # Where Gemini's library has the tools and instructions.
    request = Fields((config if isinstance(config, dict) else {}) | logged)
    messages = messages_of([*_instructions(request.take(*SYSTEM_KEYS)), *chat.messages])
    warnings = []
    try:
        tools = tools_of(request.take("tools", "functions", "tool_config"))
    except ValueError:
        tools = []
        warnings.append("its tools were not kept: expected a list, with a name for each")
    if is_for_training or markup.has_markup(messages):
        messages = markup.without_markup(messages)
        tools = tools or markup.tools_in_prompt(messages)
    trajectory = _trajectory(messages, tools)
    times = [message.timestamp for message in chat.messages if message.timestamp]
    if began := next(iter(times), chat.time):
        trajectory.setting.current_time = began.isoformat(timespec="seconds")
    elif any(map(logged.get, _TIME_KEYS)):
        warnings.append("its time was not kept: write it as YYYY-MM-DD HH:MM")
    if not chat.usage and any(map(logged.get, _USAGE_KEYS)):
        warnings.append("its usage was not read")
    if logged.get("previous_response_id"):
        warnings.append("its earlier messages are missing: it continues a stored response")
    place = record.within.strip("[]") or record.line
    task_id = chat.id.strip() or f"{file_stem(record.path)}:{place}"
    episode = ungraded(record, _SUITE, task_id, trajectory)
    episode.model = chat.model or next((m.model for m in chat.messages if m.model), "")
    if chat.usage and not episode.trial.usage.HasField("agent"):
        episode.trial.usage.agent.CopyFrom(chat.usage.as_usage())
    if times:
        episode.took(min(map(nanoseconds, times)), max(map(nanoseconds, times)))
    problems.warn(record, *unread_in(messages), *warnings)
    return episode


def _with_parts(messages: Any) -> Any:
    """Parse contents that hold their parts as JSON text, as a database's column does.

    Someone may also have typed that, so it takes a result among them, or no other kind of content.
    """
    if not isinstance(messages, list):
        return messages
    texts = {
        at: parsed(message["content"])
        for at, message in enumerate(messages)
        if isinstance(message, dict) and isinstance(message.get("content"), str)
    }
    lists = {at: v for at, v in texts.items() if isinstance(v, list) and any(map(is_part, v))}
    has_result = any(answers_a_call(part) for parts in lists.values() for part in parts)
    if not (has_result or len(lists) == len(messages)):
        return messages
    return [m | {"content": lists[at]} if at in lists else m for at, m in enumerate(messages)]


def _instructions(given: Any) -> list[ChatMessage]:
    content = given.get("parts", given) if isinstance(given, dict) else given
    return [ChatMessage.model_validate({"role": "system", "content": content})] if given else []


def _trajectory(messages: list[Message], tools: list[pb.Tool]) -> pb.Trajectory:
    # What was not read is named with a mistake, since it may be the cause.
    try:
        trajectory = trajectory_of(messages, tools)
        if not trajectory.steps:
            raise ValueError("messages: there is none from the user or the assistant")
    except ValueError as error:
        raise ValueError("; ".join([str(error), *unread_in(messages)[:3]])) from None
    return trajectory
