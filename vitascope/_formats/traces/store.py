"""Spans and log records, in any order, gathered into whole traces."""

from array import array
from collections import defaultdict
from collections.abc import Iterable, Iterator

from vitascope._formats.common.records import Record
from vitascope._formats.traces import events as span_events
from vitascope._formats.traces.kinds import kind_of, set_kinds
from vitascope._formats.traces.spans import LogRecord, Span, any_id
from vitascope._io.spool import Spool

Trace = list[Span]
"""In the order of their starts."""


class Traces:
    """Spans by trace. They are spooled, since any line may add to any trace."""

    def __init__(self, items: Iterable[Span | LogRecord]) -> None:
        self.first_record: Record | None = None
        self._items: Spool[Span | LogRecord] = Spool()
        self._places: dict[str, array[int]] = defaultdict(lambda: array("q"))
        untraced: LogRecord | None = None
        for item in items:
            self.first_record = self.first_record or item.record
            if isinstance(item, LogRecord):
                if not span_events.is_content(item.event):
                    continue
                if not item.trace_id:
                    untraced = _given_a_trace(item, untraced)
            self._places[item.trace_id].append(self._items.append(item))

    def __iter__(self) -> Iterator[Trace]:
        return map(self.__getitem__, self._places)

    def __getitem__(self, trace_id: str) -> Trace:
        by_id: dict[str, Span] = {}
        records = []
        for item in map(self._items.__getitem__, self._places[trace_id]):
            if isinstance(item, Span):
                by_id.setdefault(item.id, item)
            else:
                records.append(item)
        for span in by_id.values():
            span.parent = by_id.get(span.parent_id) if span.id else None
        spans = [*by_id.values(), *_spans_of_records(records, by_id)]
        for span in spans:
            span_events.absorb(span)
        set_kinds(spans)
        return sorted(spans, key=lambda span: (span.start, bool(span.id), -span.end))


def _given_a_trace(each: LogRecord, before: LogRecord | None) -> LogRecord:
    """Give a log record that has no trace the trace of its request."""
    if before and not span_events.begins_request(each.event, before.event):
        each.trace_id = before.trace_id
    else:
        each.trace_id = any_id(f"after {before and before.trace_id}: {each.event!r}", 32)
    return each


def _spans_of_records(records: list[LogRecord], by_id: dict[str, Span]) -> Iterator[Span]:
    """Make a span of each logged request, unless a model's span can take it as events."""
    for span_id, requests in span_events.logged_requests(records).items():
        host = by_id.get(span_id)
        if host and len(requests) == 1 and kind_of(host) == "model":
            host.events = [each.event for each in requests[0]]
            continue
        for request in requests:
            first, events = request[0], [each.event for each in request]
            start = first.event.time or (host.start if host else 0)
            notes = {k: v for event in events for k, v in event.attributes.items() if "." in k}
            end = max(start, events[-1].time)
            span = Span(first.record, first.trace_id, span_id, "", "", start, end, notes)
            span.events, span.parent = events, host
            yield span
