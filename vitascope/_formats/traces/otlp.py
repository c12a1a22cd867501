"""OTLP traces and logs as JSON: a request, a collector's file of them, or Tempo's export."""

from collections.abc import Callable, Iterator
from dataclasses import replace
from functools import partial
from typing import Any

from pydantic import Field

from vitascope._chat.lenient import CamelCase
from vitascope._formats.common.document import Paths
from vitascope._formats.common.records import Problems, Record, as_object
from vitascope._formats.traces.spans import (
    Event,
    LogRecord,
    Nanoseconds,
    Source,
    Span,
    SpanId,
    TraceId,
)

_WRAPPERS = ("result", "trace")  # Of Jaeger's and Tempo's newer APIs.
# The spellings of the lists of resources, of their scopes and of their items.
_Lists = tuple[tuple[str, ...], tuple[str, ...], tuple[str, ...]]
_SPANS: _Lists = (
    ("resourceSpans", "resource_spans", "batches"),
    ("scopeSpans", "scope_spans", "instrumentationLibrarySpans"),
    ("spans",),
)
_LOGS: _Lists = (
    ("resourceLogs", "resource_logs"),
    ("scopeLogs", "scope_logs"),
    ("logRecords", "log_records"),
)
_TO_ITEMS: dict[str, Paths] = {
    key: {scope: {item: {} for item in items} for scope in scopes}
    for resources, scopes, items in (_SPANS, _LOGS)
    for key in resources
}
ERROR_CODES = ("2", "STATUS_CODE_ERROR", "ERROR")


class _Attribute(CamelCase):
    key: str
    value: dict[str, Any] = {}


class _Attributed(CamelCase):
    attributes: list[_Attribute] = []
    dropped_attributes_count: int = 0

    def mapping(self) -> dict[str, Any]:
        return {each.key: _plain(each.value) for each in self.attributes}


class _Event(_Attributed):
    name: str = ""

    def as_event(self) -> Event:
        return Event(self.name, self.mapping(), dropped_attributes=self.dropped_attributes_count)


class _Status(CamelCase):
    code: str = ""
    message: str = ""


class _Span(_Attributed):
    trace_id: TraceId = Field(min_length=1)
    span_id: SpanId = Field(min_length=1)
    parent_span_id: SpanId = ""
    name: str = ""
    start_time_unix_nano: Nanoseconds = 0
    end_time_unix_nano: Nanoseconds = 0
    events: list[_Event] = []
    dropped_events_count: int = 0
    status: _Status = _Status()


class _LogRecord(_Attributed):
    trace_id: TraceId = ""
    span_id: SpanId = ""
    event_name: str = ""
    time_unix_nano: Nanoseconds = 0
    observed_time_unix_nano: Nanoseconds = 0
    body: dict[str, Any] = {}


class _Values(CamelCase):
    values: list[dict[str, Any]] = []


def _plain(value: dict[str, Any]) -> Any:
    """An `AnyValue` as JSON has it."""
    kind, inner = next(iter(value.items()), ("", None))
    if kind.startswith("array"):
        return [_plain(item) for item in _Values.model_validate(inner).values]
    if kind.startswith("kvlist"):
        pairs = map(_Attribute.model_validate, _Values.model_validate(inner).values)
        return {pair.key: _plain(pair.value) for pair in pairs}
    return int(inner) if kind.startswith("int") and isinstance(inner, str) else inner


def attributes_of(listed: Any) -> dict[str, Any]:
    """OTLP's list of keys and values as a mapping."""
    return _Attributed.model_validate({"attributes": listed}).mapping()


def _span(scope: str, record: Record) -> Span:
    span = _Span.model_validate(record.value)
    return Span(
        record,
        span.trace_id,
        span.span_id,
        span.parent_span_id,
        span.name,
        span.start_time_unix_nano,
        span.end_time_unix_nano,
        span.mapping(),
        scope,
        error=span.status.message if span.status.code in ERROR_CODES else None,
        events=[event.as_event() for event in span.events],
        dropped_attributes=span.dropped_attributes_count,
        dropped_events=span.dropped_events_count,
    )


def _log_record(_scope: str, record: Record) -> LogRecord:
    log = _LogRecord.model_validate(record.value)
    attributes, time = log.mapping(), log.time_unix_nano or log.observed_time_unix_nano
    name = log.event_name or str(attributes.get("event.name", ""))
    event = Event(name, attributes, _plain(log.body), time, log.dropped_attributes_count)
    return LogRecord(record, log.trace_id, log.span_id, event)


def _unwrapped(value: dict[str, Any]) -> dict[str, Any]:
    return next((value[key] for key in _WRAPPERS if isinstance(value.get(key), dict)), value)


def _recognises(value: dict[str, Any]) -> bool:
    return any(key in _unwrapped(value) for key in _TO_ITEMS)


def _read(record: Record, problems: Problems) -> Iterator[Span | LogRecord]:
    request = replace(record, value=_unwrapped(as_object(record.value)))
    if not (_recognises(request.value) or "resourceMetrics" in request.value):
        raise ValueError("it has no resourceSpans")
    yield from _items(request, _SPANS, _span, problems)
    yield from _items(request, _LOGS, _log_record, problems)


def _items(
    request: Record,
    lists: _Lists,
    read: Callable[[str, Record], Span | LogRecord],
    problems: Problems,
) -> Iterator[Span | LogRecord]:
    resources, scopes, items = lists
    for resource in request.items(*resources):
        with problems.at(resource):
            for scope in resource.items(*scopes):
                with problems.at(scope):
                    records, name = scope.items(*items), _name(scope.value)
                    yield from problems.read_each(records, partial(read, name))


def _name(scope: dict[str, Any]) -> str:
    library = scope.get("scope") or scope.get("instrumentationLibrary") or {}
    return str(as_object(library).get("name"))


SOURCE = Source(_recognises, _read, _TO_ITEMS | dict.fromkeys(_WRAPPERS, _TO_ITEMS))
