"""Traces as Jaeger's page downloads them and its query API gives them."""

from collections.abc import Iterator
from typing import Annotated, Any

from pydantic import Field

from vitascope._chat.lenient import Lenient
from vitascope._formats.common.records import Problems, Record, as_object, is_list
from vitascope._formats.traces.spans import LATEST_NANOSECOND, Event, Source, Span, SpanId, TraceId

_Microseconds = Annotated[int, Field(ge=0, lt=LATEST_NANOSECOND // 2000)]


class _Tag(Lenient):
    key: str
    value: Any = None


class _Log(Lenient):
    fields: list[_Tag] = []

    def as_event(self) -> Event:
        attributes = {field.key: field.value for field in self.fields}
        dropped = _count(attributes, "otel.dropped_attributes_count")
        return Event(str(attributes.pop("event", "")), attributes, dropped_attributes=dropped)


class _Reference(Lenient):
    kind: str = Field("CHILD_OF", alias="refType")
    span_id: SpanId = Field(alias="spanID")


class _Span(Lenient):
    trace_id: TraceId = Field(alias="traceID", min_length=1)
    span_id: SpanId = Field(alias="spanID", min_length=1)
    name: str = Field("", alias="operationName")
    references: list[_Reference] = []
    start: _Microseconds = Field(0, alias="startTime")
    duration: _Microseconds = 0
    tags: list[_Tag] = []
    logs: list[_Log] = []

    def as_span(self, record: Record) -> Span:
        tags = {tag.key: tag.value for tag in self.tags}
        failed = tags.get("otel.status_code") == "ERROR" or tags.get("error") in (True, "true")
        return Span(
            record,
            self.trace_id,
            self.span_id,
            next((r.span_id for r in self.references if r.kind == "CHILD_OF"), ""),
            self.name,
            self.start * 1000,
            (self.start + self.duration) * 1000,
            tags,
            scope=str(tags.get("otel.scope.name") or tags.get("otel.library.name")),
            error=str(tags.get("otel.status_description") or "") if failed else None,
            events=[log.as_event() for log in self.logs],
            dropped_attributes=_count(tags, "otel.dropped_attributes_count"),
            dropped_events=_count(tags, "otel.dropped_events_count"),
        )


def _count(tags: dict[str, Any], key: str) -> int:
    return int(str(tags.get(key) or 0))


def _is_trace(value: Any) -> bool:
    return isinstance(value, dict) and {"traceID", "spans"} <= value.keys()


def _recognises(value: dict[str, Any]) -> bool:
    traces = value.get("data")
    return any(map(_is_trace, traces if is_list(traces) else [value]))


def _read(record: Record, problems: Problems) -> Iterator[Span]:
    for trace in record.items("data") if "data" in as_object(record.value) else [record]:
        with problems.at(trace):
            records = trace.items("spans")
            if not trace.value.get("spans"):
                raise ValueError("it has no spans")
            yield from problems.read_each(
                records, lambda one: _Span.model_validate(one.value).as_span(one)
            )


SOURCE = Source(_recognises, _read, {"data": {}})
