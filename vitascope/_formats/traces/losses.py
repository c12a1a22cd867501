"""Signs that a span lost some of its content before it was exported."""

import json
import re
from collections.abc import Iterator
from typing import Any

from vitascope._core.text import shorten
from vitascope._formats.traces import events as span_events
from vitascope._formats.traces.attributes import has_gaps, listed
from vitascope._formats.traces.spans import Span
from vitascope._formats.traces.usage import tokens_of

_USUAL_LIMIT = 128
_INPUTS = ("llm.input_messages", "gen_ai.prompt")
_LISTS = (*_INPUTS, "llm.output_messages", "gen_ai.completion")
_CONTENT = re.compile(
    r"(gen_ai\.(input|output|prompt|completion|system_instructions|tool\.call\.(arg|res))"
    r"|llm\.(input|output)_messages|ai\.(prompt|response\.(text|toolCalls)|toolCall\.(arg|res))"
    r"|(in|out)put\.value|(langfuse\.observation|traceloop\.entity)\.(in|out)put"
    r"|gcp\.vertex\.agent\.(llm|tool)_|tool_(arguments|response))"
)
_WHOLE_BODIES = {"input.value": "llm.input_messages", "output.value": "llm.output_messages"}
_JSON = re.compile(r'\[?\s*\{\s*"')
_MARK = re.compile(r"[\[<(][^\[<(]*\btruncated\b[^\[<(]*[\]>)]\W*$", re.IGNORECASE)
_LONGEST_MARK = 80
_MISSING = "so messages may be missing"


def losses(span: Span) -> Iterator[str]:
    """A warning for each sign that the span lost content."""
    events = [event for event in span.events if span_events.is_content(event)]
    if span.dropped_attributes or any(event.dropped_attributes for event in events):
        yield f"it dropped attributes, {_MISSING}; raise OTEL_ATTRIBUTE_COUNT_LIMIT"
    elif len(span.attributes) == _USUAL_LIMIT:  # Not every exporter counts what was dropped.
        yield f"it has {_USUAL_LIMIT} attributes, the usual limit, {_MISSING}"
    elif key := next((key for key in _LISTS if has_gaps(span, key)), None):
        yield f"the numbers of {key} have a gap, {_MISSING}"
    elif key := next((key for key in _INPUTS if any(map(_is_bare, listed(span, key)))), None):
        yield f"a message of {key} has a role and nothing else, so text may be missing"
    if span.dropped_events:
        yield f"it dropped events, {_MISSING}; raise OTEL_SPAN_EVENT_COUNT_LIMIT"
    for event in filter(span_events.is_unknown_content, events):
        yield f"the event {shorten(event.name, 60)!r} was not read"
    if key := next(_cut_short(span), None):
        yield f"{shorten(key, 60)} was truncated, so text may be missing"
    try:
        tokens_of(span)
    except ValueError:
        yield "its counts of tokens were not read"


def _is_bare(message: Any) -> bool:
    return isinstance(message, dict) and message.keys() == {"role"}


def _cut_short(span: Span) -> Iterator[str]:
    """The attributes that are marked as truncated, or as long as some JSON that stops short."""
    texts = {key: value for key, value in span.attributes.items() if isinstance(value, str)}
    limits = {len(text) for text in texts.values() if _stops_short(text)}
    for key, text in texts.items():
        # A whole body only repeats the messages, where there are any.
        prefix = _WHOLE_BODIES.get(key)
        is_spare = prefix and any(other.startswith(prefix) for other in texts)
        is_cut = len(text) in limits or _MARK.search(text[-_LONGEST_MARK:])
        if is_cut and _CONTENT.match(key) and not is_spare:
            yield key


def _stops_short(text: str) -> bool:
    if not _JSON.match(text) or text.rstrip().endswith(("}", "]")):
        return False
    try:
        json.loads(text)
    except json.JSONDecodeError as error:
        return error.msg != "Extra data"
    return False
