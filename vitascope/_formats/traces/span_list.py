"""Spans and log records as plain objects, as the OpenTelemetry SDKs and Phoenix write."""

import re
from collections.abc import Iterator
from typing import Annotated, Any

from pydantic import AliasChoices, AliasPath, BeforeValidator, Field

from vitascope._chat.lenient import Lenient, parsed
from vitascope._formats.common.records import Problems, Record, as_object
from vitascope._formats.traces.otlp import ERROR_CODES, attributes_of
from vitascope._formats.traces.spans import (
    LATEST_NANOSECOND,
    Event,
    Instant,
    LogRecord,
    Source,
    Span,
    any_id,
)

_CONTEXTS = ("context", "spanContext", "_spanContext", "span_context")
_WRAPPERS = ("spans", "data")
_COLUMN = "attributes."
_LOG_PARTS = ("body", "event_name", "eventName")
_SPAN_PARTS = ("attributes", "body", "start_time", "startTime", "startTimeUnixNano")
# Phoenix nests attributes at their dots. These hold data, whose keys are not attributes.
_DATA = re.compile(
    r"(.*\.)?(value|content|messages|definitions|system_instructions|parameters|json_schema"
    r"|arguments|args|result|tool_arguments|tool_response|tool_call_args|llm_request|llm_response)"
    r"|langfuse\.\w+\.\w+|traceloop\.entity\.\w+"
)
_NUMBERED = ("llm.", "retrieval.", "gen_ai.prompt", "gen_ai.completion")


def _flat(key: str, value: Any) -> Iterator[tuple[str, Any]]:
    is_numbered = isinstance(value, list) and key.startswith(_NUMBERED)
    if (is_numbered or isinstance(value, dict)) and not _DATA.fullmatch(key):
        for name, item in enumerate(value) if is_numbered else value.items():
            yield from _flat(f"{key}.{name}", item)
    elif value is not None and value == value:  # A data frame fills its gaps with NaN.
        yield key, value


def _mapping(value: Any) -> Any:
    if isinstance(value := parsed(value), list):
        return attributes_of(value)
    if isinstance(value, dict):
        return dict(pair for key, item in value.items() for pair in _flat(key, item))
    return value


def _id(digits: int) -> BeforeValidator:
    # The Python SDK holds an id as a number, and writes zeros where there is none.

    def in_hex(value: Any) -> Any:
        text = f"{value:x}" if isinstance(value, int) else value or ""
        if not isinstance(text, str):
            return text
        return any_id(text, digits) if text.removeprefix("0x").strip("0") else ""

    return BeforeValidator(in_hex)


def _any_of(*names: str, default: Any = "") -> Any:
    """A field with several spellings. A name with a dot is tried as a path too."""
    paths = (AliasPath(*name.split(".")) for name in names if "." in name)
    return Field(default, validation_alias=AliasChoices(*paths, *names))


def _spellings(what: str) -> list[str]:
    names = (f"{what}_id", f"{what}Id")
    return [*(f"{context}.{name}" for context in _CONTEXTS for name in names), *names]


def _times(end: str) -> list[str]:
    return [f"{end}_time", f"{end}Time", f"{end}TimeUnixNano", f"{end}_time_unix_nano"]


def _dropped(what: str) -> Any:
    camel = f"dropped{what.title()}Count"
    return _any_of(f"dropped_{what}", f"dropped_{what}_count", camel, f"_{camel}", default=0)


_TRACE_IDS, _SPAN_IDS = _spellings("trace"), _spellings("span")
_Text = Annotated[str, BeforeValidator(lambda value: value or "")]


class _Attributed(Lenient):
    attributes: Annotated[dict[str, Any], BeforeValidator(_mapping)] = {}
    dropped_attributes: int = _dropped("attributes")


class _Event(_Attributed):
    name: str = ""


class _Item(_Attributed):
    trace_id: Annotated[str, _id(32)] = _any_of(*_TRACE_IDS)
    span_id: Annotated[str, _id(16)] = _any_of(*_SPAN_IDS, "id")


class _LogRecord(_Item):
    name: str = _any_of("event_name", "eventName")
    body: Any = None
    time: Instant = _any_of("timestamp", "timeUnixNano", "hrTime", default=0)
    observed: Instant = _any_of("observed_timestamp", "observedTimeUnixNano", default=0)


class _Span(_Item):
    parent_id: Annotated[str, _id(16)] = _any_of(
        "parent_id",
        "parentId",
        "parent_span_id",
        "parentSpanId",
        "parentSpanContext.spanId",
        "parent.span_id",
    )
    name: str = ""
    start: Instant = _any_of(*_times("start"), "timestamp", default=0)
    end: Instant = _any_of(*_times("end"), default=0)
    duration: Any = None
    """In microseconds, where there is no end."""
    span_kind: str = _any_of("span_kind", "spanKind")
    status: Any = _any_of(
        "status.status_code", "status.code", "status_code", "statusCode", "status"
    )
    status_message: _Text = _any_of(
        "status.description", "status.message", "status_message", "statusMessage"
    )
    scope: _Text = _any_of(
        "instrumentationScope.name",
        "instrumentation_scope.name",
        "instrumentationLibrary.name",
        "scope.name",
    )
    events: list[_Event] = []
    dropped_events: int = _dropped("events")


def _span(record: Record) -> Span:
    columns = {k.removeprefix(_COLUMN): v for k, v in record.value.items() if k.startswith(_COLUMN)}
    fields = {key: value for key, value in record.value.items() if value == value}
    span = _Span.model_validate({"attributes": columns} | fields if columns else fields)
    if not (span.trace_id and span.span_id):
        raise ValueError("a span needs a trace id and a span id")
    if span.span_kind in ("LLM", "TOOL", "AGENT", "CHAIN", "RETRIEVER", "EMBEDDING"):
        span.attributes.setdefault("openinference.span.kind", span.span_kind)
    if isinstance(span.duration, int | float) and span.start and not span.end:
        span.end = min(span.start + round(span.duration * 1000), LATEST_NANOSECOND - 1)
    failed = str(span.status).upper().removeprefix("STATUSCODE.") in ERROR_CODES
    return Span(
        record,
        span.trace_id,
        span.span_id,
        span.parent_id,
        span.name,
        span.start,
        span.end,
        span.attributes,
        span.scope,
        error=span.status_message if failed else None,
        events=[
            Event(each.name, each.attributes, dropped_attributes=each.dropped_attributes)
            for each in span.events
        ],
        dropped_attributes=span.dropped_attributes,
        dropped_events=span.dropped_events,
    )


def _log_record(record: Record) -> LogRecord:
    log = _LogRecord.model_validate(record.value)
    name = log.name or str(log.attributes.get("event.name", ""))
    event = Event(name, log.attributes, log.body, log.time or log.observed, log.dropped_attributes)
    return LogRecord(record, log.trace_id, log.span_id, event)


def _has(value: dict[str, Any], spellings: list[str]) -> bool:
    contexts = (name for name in _CONTEXTS if isinstance(value.get(name), dict))
    return not {*value, *(f"{c}.{key}" for c in contexts for key in value[c])}.isdisjoint(spellings)


def _is_item(value: Any) -> bool:
    if not (isinstance(value, dict) and _has(value, _TRACE_IDS)) or "messages" in value:
        return False
    has_id = _has(value, _SPAN_IDS) or {"id", "traceId", "timestamp"} <= value.keys()
    return has_id and not value.keys().isdisjoint(_SPAN_PARTS)


def _read(row: Record, _: Problems) -> Iterator[Span | LogRecord]:
    keys = as_object(row.value).keys()
    if "resource_metrics" not in keys:  # The console exporters of all signals share an output.
        yield _span(row) if keys.isdisjoint(_LOG_PARTS) else _log_record(row)


SOURCE = Source(_is_item, _read, {key: {} for key in _WRAPPERS}, _WRAPPERS)
