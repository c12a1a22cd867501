"""Files of spans. They are one format, since a trace may be spread over files of several kinds."""

from collections.abc import Iterable, Iterator
from typing import Any

from vitascope._formats.common.importer import Format, Log
from vitascope._formats.common.records import Problems, Record, as_object
from vitascope._formats.traces import jaeger, langfuse, otlp, span_list
from vitascope._formats.traces.conversations import logs_of
from vitascope._formats.traces.spans import LogRecord, Source, Span

_SOURCES = (otlp.SOURCE, jaeger.SOURCE, langfuse.SOURCE, span_list.SOURCE)


def _source(value: dict[str, Any]) -> Source | None:
    return next((source for source in _SOURCES if source.recognises(value)), None)


def _read(records: Iterable[Record], problems: Problems) -> list[Log]:
    return logs_of(_items(records, problems), problems)


def _items(records: Iterable[Record], problems: Problems) -> Iterator[Span | LogRecord]:
    source = otlp.SOURCE
    for record in records:
        with problems.at(record):
            # A record that none knows is taken for a damaged one of the kind before it.
            source = _source(as_object(record.value)) or source
            yield from source.read(record, problems)


FORMAT = Format(
    "OTLP JSON traces and logs, Jaeger and Langfuse traces, lists of spans",
    lambda value: _source(value) is not None,
    _read,
    {key: rest for source in _SOURCES for key, rest in source.long_lists.items()},
)
