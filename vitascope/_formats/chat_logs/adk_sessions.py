"""Sessions that Google's Agent Development Kit saved: events, of which some hold a message."""

from collections.abc import Iterator
from typing import Any

from vitascope._chat.fields import Fields, quoted
from vitascope._formats.common.conversation import episode_of
from vitascope._formats.common.importer import Episode, Format, each_record
from vitascope._formats.common.records import Problems, Record, as_object

_TRANSCRIPTIONS = {"input_transcription": "user", "output_transcription": "model"}


def _recognises(value: dict[str, Any]) -> bool:
    # A span has events too, but they have no author.
    events = value.get("events")
    if not isinstance(events, list) or "messages" in value:
        return False
    has_app = not value.keys().isdisjoint(("app_name", "appName"))
    return has_app or any(isinstance(e, dict) and e.keys() >= {"author", "content"} for e in events)


def _episode(record: Record, problems: Problems) -> Episode:
    messages: list[dict[str, Any]] = []
    warnings: list[str] = []
    for event in record.items("events"):
        fields = Fields(as_object(event.value))
        if fields.take("partial"):  # A piece of a streamed reply, which follows whole.
            continue
        messages += _messages(fields)
        if errors := fields.take_all("error_code", "error_message"):
            warnings.append(f"an event's error, {quoted(errors[0])}, is no step")
        fields.take_all("author", "actions", "node_info", "logprobs_result")
        warnings += [f"{quoted(key)} in an event was not read" for key in fields.unread()]
    logged = {"id": record.value.get("id"), "messages": messages}
    episode = episode_of(record, logged, problems)
    problems.warn(record, *warnings)
    return episode


def _messages(event: Fields) -> Iterator[dict[str, Any]]:
    # The author tells who spoke. A content's own role is `user` for a tool's result, too.
    notes = {"timestamp": event.take("timestamp")}
    for key, role in _TRANSCRIPTIONS.items():
        if text := as_object(event.take(key) or {}).get("text"):
            yield notes | {"role": role, "content": text}
    notes |= {"usage": event.take("usage_metadata"), "model": event.take("model_version")}
    content = as_object(event.take("content") or {})
    if any(value for key, value in content.items() if key != "role"):
        author = event.take("author") or content.get("role")
        yield content | notes | {"role": "user" if author == "user" else "model"}


FORMAT = Format("Google ADK sessions", _recognises, each_record(_episode))
