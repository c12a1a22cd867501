"""Content that the GenAI conventions put in events, on a span or as log records."""

from collections import defaultdict
from collections.abc import Sequence
from itertools import pairwise
from typing import Any

from vitascope._chat.lenient import parsed
from vitascope._formats.traces.spans import Event, LogRecord, Span

_ROLES = {f"gen_ai.{role}.message": role for role in ("system", "user", "assistant", "tool")}
_CHOICE = "gen_ai.choice"
_MESSAGE_KEYS = {"role", "content", "parts", "tool_calls"}
_DETAILS = "gen_ai.client.inference.operation.details"
# These hold what a span's own attributes otherwise do.
_WITH_ATTRIBUTES = (_DETAILS, "gen_ai.content.prompt", "gen_ai.content.completion")


def is_content(event: Event) -> bool:
    is_known = event.name in (*_ROLES, _CHOICE, *_WITH_ATTRIBUTES) or _is_details(event)
    return is_known or is_unknown_content(event)


def is_unknown_content(event: Event) -> bool:
    is_message = event.name.startswith("gen_ai.") and event.name.endswith(".message")
    return is_message and event.name not in _ROLES


def _ends_request(event: Event) -> bool:
    return event.name in (_CHOICE, "gen_ai.content.completion") or _is_details(event)


def begins_request(event: Event, before: Event) -> bool:
    """Whether an event begins a new request, and is not a later choice of the last reply."""
    is_later_choice = event.name == _CHOICE and _fields(event).get("index") not in (None, 0, "0")
    return _ends_request(before) and not is_later_choice


def absorb(span: Span) -> None:
    """Give a span the attributes of its events. Pydantic AI lists events in an attribute."""
    listed = parsed(span.first("events"))
    for each in listed if isinstance(listed, list) and not span.events else ():
        if isinstance(each, dict):
            span.events.append(Event(str(each.get("event.name")), each))
    for event in span.events:
        if event.name in _WITH_ATTRIBUTES or _is_details(event):
            span.attributes = event.attributes | _body(event) | span.attributes


def logged_requests(records: Sequence[LogRecord]) -> dict[str, list[list[LogRecord]]]:
    """The records of each request, by the id of the span under which they were logged."""
    by_span: dict[str, list[LogRecord]] = defaultdict(list)
    first_places: dict[str, tuple[object, int]] = {}
    for each in records:
        place = each.record.path, each.record.line
        is_copy = first_places.setdefault(repr((each.span_id, each.event)), place) != place
        if not (each.event.time and is_copy):
            by_span[each.span_id].append(each)
    return {span_id: _by_request(of_span) for span_id, of_span in by_span.items()}


def _by_request(records: list[LogRecord]) -> list[list[LogRecord]]:
    if all(each.event.time for each in records):
        records.sort(key=lambda each: each.event.time)
    requests = [records[:1]]
    for before, each in pairwise(records):
        if begins_request(each.event, before.event):
            requests.append([])
        requests[-1].append(each)
    return requests


def inputs(span: Span) -> list[dict[str, Any]]:
    return [_message(_fields(e), _ROLES[e.name]) for e in span.events if e.name in _ROLES]


def outputs(span: Span) -> list[dict[str, Any]]:
    return [_choice(_fields(event)) for event in span.events if event.name == _CHOICE]


def _is_details(event: Event) -> bool:
    # Some exporters leave out a log record's event name.
    return event.name == _DETAILS or (
        not event.name and "gen_ai.input.messages" in event.attributes
    )


def _body(event: Event) -> dict[str, Any]:
    # A span's event has no body, so libraries put it in an attribute.
    body = parsed(event.body or event.attributes.get("gen_ai.event.content"))
    if isinstance(body, dict):
        return body
    return {"content": body} if body else {}


def _fields(event: Event) -> dict[str, Any]:
    # Attributes with dots are the conventions' notes, and no part of a message.
    return {key: value for key, value in event.attributes.items() if "." not in key} | _body(event)


def _choice(fields: dict[str, Any]) -> dict[str, Any]:
    message = parsed(fields.get("message"))
    if not (isinstance(message, dict) and (not message or message.keys() & _MESSAGE_KEYS)):
        message = {"content": fields["message"]} if "message" in fields else {}
    return _message(fields | message, "assistant")


def _message(fields: dict[str, Any], role: str) -> dict[str, Any]:
    return {"role": role} | {k: v for k, v in fields.items() if v is not None and k != "message"}
