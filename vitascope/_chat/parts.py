"""The parts of a message: words, reasoning, calls, results and media, in every spelling.

A part is told by its `type`, or else by the key that holds it, as with Bedrock and Gemini. Its
reader takes the keys that it understands, and what is left over is reported as `Unread`.
"""

from collections.abc import Callable, Iterator
from typing import Any

from vitascope._chat import calls, hosted
from vitascope._chat.fields import Fields, quoted, snake_case
from vitascope._chat.lenient import as_text
from vitascope._chat.pieces import Piece, ReplyEnd, Thought, Unread

_Reader = Callable[[str, Fields], Iterator[Piece]]
_TEXT_KEYS = ("text", "content", "value", "refusal")
_THOUGHT_KEYS = ("text", "thinking", "reasoning", "reasoning_text", "summary", "content", "value")
_MEDIA = (
    *("image", "image_url", "input_image", "output_image", "computer_screenshot", "image_file"),
    *("audio", "audio_url", "input_audio", "output_audio", "video", "video_url", "input_video"),
    *("file", "input_file", "document", "document_url", "container_upload", "text_plain"),
    *("inline_data", "file_data", "blob", "uri", "media", "image_data", "file_url", "file_id"),
)
_MEDIA_KEYS = {*_MEDIA, "source", "data", "url", "base64", "value"}
# They mark a place, or repeat what another part says.
_MARKS = (
    *("cache_point", "source", "source_url", "source_document", "redacted_thinking"),
    *("redacted_reasoning", "reasoning_encrypted", "tool_approval_request"),
    *("tool_approval_response", "compaction_trigger"),
)


def pieces_of(part: Any) -> list[Piece]:
    """What one part holds."""
    if not isinstance(part, dict):
        if isinstance(part, list):
            return [Unread("a part that is a list was not read")]
        return [as_text(part)]
    fields = Fields(part)
    kind = _kind(fields)
    if kind not in _READERS:
        keys = fields.unread(labels_too=True) or [k for k, v in fields.left.items() if v != ""]
        if name := kind or next(iter(keys), ""):
            return [Unread(f"the part {quoted(part.get('type') or name)} was not read")]
        return []
    pieces = list(_READERS[kind](kind, fields))
    is_blank = not any(piece.text if isinstance(piece, Thought) else piece for piece in pieces)
    for key in fields.unread(labels_too=is_blank):
        pieces.append(Unread(f"{quoted(key)} in the part {quoted(kind)} was not read"))
    return pieces


def is_part(value: Any) -> bool:
    """Whether it is a part that we know, as opposed to data such as a structured answer."""
    return isinstance(value, dict) and _kind(Fields(value)) in _READERS


def answers_a_call(value: Any) -> bool:
    """Whether it is a part that a tool's message may hold. Anything else is the tool's own data."""
    kind = _kind(Fields(value)) if isinstance(value, dict) else ""
    return _READERS.get(kind) is _result or kind == "tool_approval_response"


def text_of(content: Any) -> str:
    """The text of parts that are words and media, or else the JSON of the data."""
    if isinstance(content, list) and content and all(map(_is_shown, content)):
        pieces = [piece for part in content for piece in pieces_of(part)]
        if all(isinstance(piece, str) for piece in pieces):
            return "\n".join(map(str, pieces))
    return as_text(content)


def thoughts_of(value: Any) -> Iterator[Piece]:
    """Reasoning that is text, a part or a list of parts. None of it becomes words."""
    for each in value if isinstance(value, list) else [value]:
        if isinstance(each, dict) and not is_part(each):
            each = each | {"type": "reasoning"}
        for piece in pieces_of(each):
            yield Thought(piece) if isinstance(piece, str) else piece


def _kind(fields: Fields) -> str:
    stated = fields.left.get("type")
    if stated and isinstance(stated, str):
        del fields.left["type"]
        kind = snake_case(stated)
        if kind not in _READERS and stated.startswith("tool-") and "tool_call_id" in fields.left:
            fields.left["tool_name"] = stated.removeprefix("tool-")
            return "dynamic_tool"
        return "web_search_tool_result" if kind.endswith("_tool_result") else kind
    keys = fields.left.keys()
    if keys & calls.ID_KEYS and keys & calls.BODY_KEYS:
        return "tool_result"
    if "text" in keys and (named := fields.take("kind", "part_kind")):
        return snake_case(as_text(named))
    held = [key for key, value in fields.left.items() if key in _HOLDERS and value != ""]
    return held[0] if held else "text" if "text" in keys else ""


def _is_shown(value: Any) -> bool:
    """Whether it is surely words or media, and not a record that happens to have such a key."""
    if not isinstance(value, dict):
        return False
    fields = Fields(value)
    has_type, kind = "type" in fields.left, _kind(fields)
    keys, reader = fields.left.keys(), _READERS.get(kind)
    if reader is _media:
        is_object = len(keys) == 1 and isinstance(fields.left.get(kind), dict)
        return not keys.isdisjoint(_MEDIA_KEYS) if has_type else is_object
    if has_type:
        return reader is _words and not keys.isdisjoint(_TEXT_KEYS)
    return len(keys) == 1 and kind in ("text", "json", "cache_point")


def _words(kind: str, fields: Fields) -> Iterator[Piece]:
    body = fields.take(*_TEXT_KEYS)
    if isinstance(body, dict) and "value" in body:  # The Assistants API.
        body = body["value"]
    yield Thought(text_of(body)) if fields.take("thought") else text_of(body)


def _data(kind: str, fields: Fields) -> Iterator[Piece]:
    yield as_text(fields.take("json", "value"))


def _reasoning(kind: str, fields: Fields) -> Iterator[Piece]:
    fields.lift("reasoning_content")
    said = fields.take_all(*_THOUGHT_KEYS, "reasoning_content")
    details = fields.take("details")
    fields.take("redacted_content", "format", "state", "status")
    for each in said or [details]:
        yield from thoughts_of(each)


def _media(kind: str, fields: Fields) -> Iterator[Piece]:
    fields.lift(kind)
    named = as_text(fields.take("modality", "mime_type", "media_type")).partition("/")[0]
    fields.left.clear()
    yield f"[{named if named in ('image', 'audio', 'video') else kind}]"


def _wrapped(kind: str, fields: Fields) -> Iterator[Piece]:
    """Parts within a part, such as words with the sources that they cite."""
    fields.lift(kind)
    inner = fields.take("content", "text", "value", "image")
    for each in inner if isinstance(inner, list) else [inner]:
        is_text = isinstance(each, dict) and "qualifiers" in each
        yield from pieces_of(each.get("text") if is_text else each)


def _mark(kind: str, fields: Fields) -> Iterator[Piece]:
    fields.left.clear()
    return iter(())


def _step(kind: str, fields: Fields) -> Iterator[Piece]:
    yield ReplyEnd()


def _result(kind: str, fields: Fields) -> Iterator[Piece]:
    found = calls.result(kind, fields)
    if media := fields.take("parts"):  # Gemini has a tool's pictures beside its data.
        found.body = f"{text_of(found.body)}\n{text_of(media)}".lstrip()
    yield found
    yield ReplyEnd()


_READERS: dict[str, _Reader] = {
    **dict.fromkeys(("text", "input_text", "output_text", "summary_text", "refusal"), _words),
    **dict.fromkeys(("reasoning", "thinking", "reasoning_content"), _reasoning),
    **dict.fromkeys(("reasoning_text", "reasoning_summary"), _reasoning),
    **dict.fromkeys(_MEDIA, _media),
    **dict.fromkeys(_MARKS, _mark),
    **dict.fromkeys(("citations_content", "guard_content", "non_standard"), _wrapped),
    **dict.fromkeys(calls.CALLS, calls.read_call),
    **dict.fromkeys(calls.RESULTS, _result),
    **dict.fromkeys(("tool_invocation", "dynamic_tool"), calls.read_invocation),
    **hosted.READERS,
    "json": _data,
    "step_start": _step,
}
_HOLDERS = {
    *("text", "json", "reasoning_content", "citations_content", "guard_content", "cache_point"),
    *("tool_use", "tool_result", "function_call", "function_response"),
    *("executable_code", "code_execution_result", "tool_call", "tool_response"),
    *("image", "image_url", "audio", "video", "document", "inline_data", "file_data"),
}
