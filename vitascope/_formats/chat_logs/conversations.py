"""Records that each hold a conversation's messages, as a request to a model or a data set does."""

from typing import Any

from vitascope._chat.envelopes import is_message
from vitascope._chat.fields import Fields, quoted
from vitascope._chat.lenient import parsed
from vitascope._chat.markup import turns_of
from vitascope._formats.common.conversation import SYSTEM_KEYS, episode_of
from vitascope._formats.common.importer import Episode, Format, each_record
from vitascope._formats.common.records import Problems, Record, as_object

_LIST_KEYS = ("conversations", "conversation", "contents", "history", "chat_history", "input")
# Around a request and its reply, LangGraph's state and a snapshot of Strands.
_WRAPPERS = ("request", "body", "values", "checkpoint", "channel_values", "data")
_REPLY_KEYS = ("response", "output", "completion", "choices", "candidates")
# A tracing tool's records have an `input` too.
_TRACE_KEYS = {"trace_id", "observations", "project_id", "html_path"}


def _recognises(value: dict[str, Any]) -> bool:
    fields = _opened(value)
    return "messages" in value or _is_glaive(fields) or bool(_list_key(fields))


def _episode(record: Record, problems: Problems) -> Episode:
    fields = _opened(as_object(record.value))
    listed = (key for key in _LIST_KEYS if isinstance(fields.left.get(key), list))
    key = _list_key(fields) or next(listed, "messages")
    is_for_training = key == "conversations"
    if key not in fields.left and _is_glaive(fields):
        fields.left[key], is_for_training = turns_of(fields.take("chat")), True
        fields.left["system"] = str(fields.take("system") or "").removeprefix("SYSTEM: ")
    said = parsed(fields.take(key))
    if key == "input" and isinstance(said, str):
        said = [{"role": "user", "content": said}]
    replies = _reply(fields) if isinstance(said, list) else []
    fields.left["messages"] = said + replies if replies else said
    episode = episode_of(record, fields.left, problems, is_for_training=is_for_training)
    for other, value in fields.left.items():
        is_read = other == "messages" or other in SYSTEM_KEYS
        if value and not is_read and (other in _REPLY_KEYS or _holds_messages(value)):
            problems.warn(record, f"{quoted(other)} beside the messages was not read")
    return episode


def _opened(value: dict[str, Any]) -> Fields:
    fields = Fields(value)
    while "messages" not in fields.left and fields.lift(*_WRAPPERS):
        fields.left.setdefault("id", fields.left.get("thread_id") or fields.left.get("custom_id"))
    return fields


def _list_key(fields: Fields) -> str:
    left = fields.left
    if "messages" in left:
        return "messages"
    for key in _LIST_KEYS:
        if key == "input" and not _TRACE_KEYS.isdisjoint(left):
            break
        is_prompt = key == "input" and isinstance(left.get(key), str) and "model" in left
        if _holds_messages(left.get("output") if is_prompt else parsed(left.get(key))):
            return key
    return ""


def _holds_messages(value: Any) -> bool:
    return any(map(is_message, value if isinstance(value, list) else [value]))


def _is_glaive(fields: Fields) -> bool:
    return isinstance(chat := fields.left.get("chat"), str) and chat.lstrip().startswith("USER: ")


def _reply(fields: Fields) -> list[Any]:
    """The model's reply, where the log has it beside the request, as its provider sent it."""
    response = fields.left.get("response")
    if isinstance(response, dict) and not response.keys().isdisjoint(_REPLY_KEYS):
        inner = Fields(fields.take("response")).left
        fields.left |= {key: inner[key] for key in inner.keys() - {"id", "input", "messages"}}
    for key in _REPLY_KEYS:
        value: Any = fields.left.get(key)
        if key in ("choices", "candidates") and isinstance(value, list) and value:
            value = value[0]
            value = value.get("message", value.get("content")) if isinstance(value, dict) else None
        elif isinstance(value, dict):
            value = value.get("message", value)
        is_output = key == "output" and isinstance(value, list)
        is_items = is_output and all(isinstance(item, dict) and "type" in item for item in value)
        if is_items or _holds_messages(value):
            del fields.left[key]
            return value if isinstance(value, list) else [value]
    return []


FORMAT = Format(
    'chat records with "messages", Gemini\'s "contents" or ShareGPT\'s "conversations"',
    _recognises,
    each_record(_episode),
)
