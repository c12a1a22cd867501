"""OTLP traces as JSON: a request, a collector's file of them, or Tempo's export."""

from collections.abc import Iterable, Iterator
from dataclasses import replace
from typing import Annotated, Any

from pydantic import AliasGenerator, ConfigDict, Field
from pydantic.alias_generators import to_camel

from orchestrator.importers.document import Paths
from orchestrator.importers.log import Format, Log
from orchestrator.importers.records import Problems, Record, as_object
from orchestrator.importers.spans import LATEST_NANOSECOND, Span, SpanId, TraceId
from orchestrator.importers.traces import logs_of
from vitascope._chat.lenient import Lenient

_WRAPPERS = ("result", "trace")  # Of Jaeger's and Tempo's newer APIs.
_RESOURCES = ("resourceSpans", "resource_spans", "batches")
_SCOPES = ("scopeSpans", "scope_spans", "instrumentationLibrarySpans")
_TO_SPANS: dict[str, Paths] = {
    key: {scopes: {"spans": {}} for scopes in _SCOPES} for key in _RESOURCES
}
_OTHER_SIGNALS = {"resourceLogs", "resourceMetrics"}
_ERROR_CODES = ("2", "STATUS_CODE_ERROR")
_DETAILS_EVENT = "gen_ai.client.inference.operation.details"
_Nanoseconds = Annotated[int, Field(ge=0, lt=LATEST_NANOSECOND)]


class _Model(Lenient):
    model_config = ConfigDict(
        alias_generator=AliasGenerator(validation_alias=to_camel), populate_by_name=True
    )


class _Attribute(_Model):
    key: str
    value: dict[str, Any] = {}


class _Event(_Model):
    name: str = ""
    attributes: list[_Attribute] = []


class _Status(_Model):
    code: str = ""
    message: str = ""


class _Span(_Model):
    trace_id: TraceId = Field(min_length=1)
    span_id: SpanId = Field(min_length=1)
    parent_span_id: SpanId = ""
    name: str = ""
    start_time_unix_nano: _Nanoseconds = 0
    end_time_unix_nano: _Nanoseconds = 0
    attributes: list[_Attribute] = []
    dropped_attributes_count: int = 0
    events: list[_Event] = []
    status: _Status = _Status()

    def as_span(self, record: Record, scope: str) -> Span:
        details = [a for e in self.events if e.name == _DETAILS_EVENT for a in e.attributes]
        return Span(
            record,
            self.trace_id,
            self.span_id,
            self.parent_span_id,
            self.name,
            self.start_time_unix_nano,
            self.end_time_unix_nano,
            {each.key: _plain(each.value) for each in details + self.attributes},
            scope,
            error=self.status.message if self.status.code in _ERROR_CODES else None,
            dropped_attributes=self.dropped_attributes_count > 0,
        )


class _Values(_Model):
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


def _unwrapped(value: dict[str, Any]) -> dict[str, Any]:
    return next((value[key] for key in _WRAPPERS if isinstance(value.get(key), dict)), value)


def _recognises(value: dict[str, Any]) -> bool:
    return any(key in _unwrapped(value) for key in _RESOURCES)


def _read(records: Iterable[Record], problems: Problems) -> list[Log]:
    return logs_of(_spans(records, problems), problems)


def _spans(records: Iterable[Record], problems: Problems) -> Iterator[Span]:
    for record in records:
        with problems.at(record):
            request = _unwrapped(as_object(record.value))
            if not (_recognises(request) or request.keys() & _OTHER_SIGNALS):
                raise ValueError("it has no resourceSpans")
            for resource in replace(record, value=request).items(*_RESOURCES):
                with problems.at(resource):
                    for scope in resource.items(*_SCOPES):
                        with problems.at(scope):
                            yield from _spans_of_scope(scope, problems)


def _spans_of_scope(scope: Record, problems: Problems) -> Iterator[Span]:
    records = scope.items("spans")
    library = scope.value.get("scope") or scope.value.get("instrumentationLibrary") or {}
    name = str(as_object(library).get("name"))
    for record in records:
        with problems.at(record):
            yield _Span.model_validate(record.value).as_span(record, name)


FORMAT = Format(
    "OTLP JSON traces", _recognises, _read, _TO_SPANS | dict.fromkeys(_WRAPPERS, _TO_SPANS)
)
