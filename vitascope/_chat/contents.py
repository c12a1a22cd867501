"""What a message holds, in its parts and in the fields that some libraries have in their place."""

from collections.abc import Iterator
from typing import Any

from vitascope._chat.calls import finished
from vitascope._chat.fields import Fields
from vitascope._chat.lenient import as_text, inner, parsed
from vitascope._chat.parts import answers_a_call, is_part, pieces_of, thoughts_of
from vitascope._chat.pieces import Piece, ReplyEnd, Result, Thought, Unread
from vitascope.v1 import trajectory_pb2 as pb

_BODY_KEYS = ("content", "parts", "value", "text", "message")
_REASONING_KEYS = ("reasoning_content", "reasoning", "thinking", "tool_plan")
_CALL_KEYS = {"tool_calls": "tool_call", "invalid_tool_calls": "invalid_tool_call"}


def tool_results_of(fields: Fields) -> list[Piece]:
    """The results in a tool's message: those that it has as parts, or else itself."""
    body = fields.take(*_BODY_KEYS, "output", "result")
    parts = _listed(body)
    if not any(map(answers_a_call, parts)):
        return [finished(body, fields)]
    pieces: list[Piece] = []
    for part in parts:
        is_known = answers_a_call(part)
        pieces += pieces_of(part) if is_known else [Unread("a part beside a result was not read")]
    results = [piece for piece in pieces if isinstance(piece, Result)]
    if len(results) == 1:
        results[0].call_id = results[0].call_id or as_text(fields.take("tool_call_id"))
    return pieces


def speech_of(fields: Fields) -> list[Piece]:
    """Everything in a message of the user, the agent or the system."""
    pieces = _body(fields)
    if not fields.left:
        return pieces
    if fields.take("channel") == "analysis":  # Where gpt-oss reasons.
        pieces = [Thought(piece) if isinstance(piece, str) else piece for piece in pieces]
    # Libraries repeat reasoning in several forms, so the first that holds any is enough.
    for given in fields.take_all(*_REASONING_KEYS, "thinking_blocks", "reasoning_details"):
        if not any(isinstance(piece, Thought) and piece.text for piece in pieces):
            pieces[:0] = thoughts_of(given)
    pieces += map(as_text, fields.take_all("refusal"))
    for audio in fields.take_all("audio"):
        pieces.append(as_text(inner(audio, "transcript") or "[audio]"))
    for images in fields.take_all("images"):
        pieces += ["[image]"] * len(_listed(images))
    for files in fields.take_all("attachments", "experimental_attachments"):
        pieces += ["[file]"] * len(_listed(files))
    if not (listed := list(_listed_calls(fields))):
        return pieces
    fields.take("tool_call_chunks")  # LangChain repeats the calls.
    # Some give a call both as a part and in the list. A provider's own calls are only parts.
    ids = {"", *(piece.id for piece in listed if isinstance(piece, pb.ToolCall))}
    return [p for p in pieces if not (isinstance(p, pb.ToolCall) and p.id in ids)] + listed


def _body(fields: Fields) -> list[Piece]:
    parts, invocations = fields.take("parts"), fields.take("tool_invocations")
    pieces = _of_content(parts)
    if invocations and not any(isinstance(piece, pb.ToolCall) for piece in pieces):
        pieces[:0] = _invoked(_listed(invocations))
    content = fields.take(*_BODY_KEYS)
    if isinstance(content, str) and any(isinstance(piece, str) and piece for piece in pieces):
        return pieces  # The AI SDK repeats the parts' words.
    return pieces + _of_content(content)


def _of_content(content: Any) -> list[Piece]:
    if isinstance(content, dict) and content and "type" not in content and not is_part(content):
        return [as_text(content), Unread("content that is an object was kept as its JSON")]
    return [piece for part in _listed(content) for piece in pieces_of(part)]


def _invoked(invocations: list[Any]) -> Iterator[Piece]:
    step = None
    for each in invocations:
        if isinstance(each, dict) and each.get("step") != step:
            step = each.get("step")
            yield ReplyEnd()
        yield from pieces_of({"type": "tool-invocation", "tool_invocation": each})


def _listed_calls(fields: Fields) -> Iterator[Piece]:
    older = fields.take("function_call")
    if older and not fields.left.get("tool_calls"):
        fields.left["tool_calls"] = older
    for key, kind in _CALL_KEYS.items():
        for call in _listed(parsed(fields.take(key) or None)):
            yield from pieces_of(
                (call if isinstance(call, dict) else {"value": call}) | {"type": kind}
            )


def _listed(value: Any) -> list[Any]:
    return value if isinstance(value, list) else [] if value is None else [value]
