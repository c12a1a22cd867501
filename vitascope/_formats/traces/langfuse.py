"""Langfuse's traces and observations, from its page, its public API or its exports.

They become spans with the attributes that Langfuse's own SDK sends over OTLP.
"""

from collections.abc import Iterable, Iterator
from dataclasses import replace
from typing import Annotated, Any

from pydantic import AliasChoices, BeforeValidator, Field

from vitascope._chat.lenient import CamelCase, inner, parsed
from vitascope._formats.common.records import Problems, Record, as_object, is_list
from vitascope._formats.traces.spans import Instant, Source, Span, any_id, unquoted

_PREFIX = "langfuse.observation."
_LISTS = ("data", "traces")  # A page of the API, and a session.
_ZERO = '{"intValue":0}'  # As Langfuse stores an attribute that was 0.
_Json = Annotated[Any, BeforeValidator(lambda value: parsed(unquoted(value)))]


class _Row(CamelCase):
    id: str = Field(min_length=1)
    name: str = ""
    session_id: str = ""
    input: Any = None
    output: Any = None


class _Trace(_Row):
    timestamp: Instant = 0


class _Observation(_Row):
    trace_id: str = Field(min_length=1)
    parent_observation_id: str = ""
    type: str
    start_time: Instant = 0
    end_time: Instant = 0
    level: str = ""
    status_message: str = ""
    model: str = Field(
        "", validation_alias=AliasChoices("model", "providedModelName", "provided_model_name")
    )
    metadata: _Json = None
    usage_details: _Json = None
    usage: _Json = None
    prompt_tokens: Any = None
    completion_tokens: Any = None
    cost_details: _Json = None
    total_cost: Any = Field(
        None, validation_alias=AliasChoices("calculatedTotalCost", "totalCost", "total_cost")
    )

    def tokens(self) -> Any:
        # Before `usageDetails` there was `usage`, which may count characters or seconds.
        if self.usage_details or inner(self.usage, "unit") not in (None, "TOKENS"):
            return self.usage_details
        return self.usage or {"input": self.prompt_tokens, "output": self.completion_tokens}


def _observation(record: Record, trace_id: Any = None) -> Span:
    row = as_object(record.value)
    seen = _Observation.model_validate(row if _trace_id(row) else row | {"traceId": trace_id})
    # What came in over OTLP keeps its other attributes among the metadata.
    original = parsed(inner(seen.metadata, "attributes"))
    own = {
        "type": seen.type,
        "input": seen.input,
        "output": seen.output,
        "model.name": seen.model,
        "usage_details": seen.tokens(),
        "cost_details": seen.cost_details or {"total": seen.total_cost},
        "metadata.tools": inner(seen.metadata, "tools"),
    }
    kept = original.items() if isinstance(original, dict) else ()
    attributes = {key: 0 if value == _ZERO else value for key, value in kept}
    attributes |= {_PREFIX + key: value for key, value in own.items()}
    return Span(
        record,
        any_id(seen.trace_id, 32),
        any_id(seen.id, 16),
        any_id(seen.parent_observation_id, 16),
        seen.name,
        seen.start_time,
        seen.end_time,
        attributes | ({"session.id": seen.session_id} if seen.session_id else {}),
        scope=str(inner(seen.metadata, "scope", "name")),
        error=seen.status_message if seen.level == "ERROR" else None,
        trace_name=seen.trace_id,
    )


def _trace(record: Record, problems: Problems) -> Iterator[Span]:
    """A trace's spans. Its own row is one with no id, and so the parent of those that name none."""
    row, start, listed = record.value.get("trace", record.value), 0, 0
    trace = _Trace.model_validate(row) if "id" in as_object(row) else None
    holder = record if "observations" in record.value else replace(record, value=row)
    for item in holder.items("observations"):
        if isinstance(item.value, str):
            listed += 1
            continue
        with problems.at(item):
            yield (span := _observation(item, trace and trace.id))
            start = min(start or span.start, span.start or start)
    if trace:
        attributes = {
            _PREFIX + "type": "agent",
            _PREFIX + "input": trace.input,
            _PREFIX + "output": trace.output,
            "langfuse.trace.observations": listed,
            "session.id": trace.session_id,
        }
        start = min(trace.timestamp or start, start or trace.timestamp)
        trace_id = any_id(trace.id, 32)
        yield Span(record, trace_id, "", "", trace.name, start, 0, attributes, trace_name=trace.id)


def _trace_id(row: dict[str, Any]) -> Any:
    return row.get("traceId") or row.get("trace_id")


def _is_observation(value: Any) -> bool:
    if not (isinstance(value, dict) and {"id", "type"} <= value.keys()) or "attributes" in value:
        return False
    return not value.keys().isdisjoint(("startTime", "start_time"))


def _is_trace(value: Any) -> bool:
    if not isinstance(value, dict) or "messages" in value:
        return False
    if is_list(observations := value.get("observations")) and any(
        map(_is_observation, observations)
    ):
        return True
    row = value.get("trace", value)
    if not (isinstance(row, dict) and {"id", "timestamp"} <= row.keys()) or _trace_id(row):
        return False
    has_session = "sessionId" in row or "session_id" in row
    return "observations" in value or (has_session and {"name", "input", "tags"} <= row.keys())


def _is_row(value: Any) -> bool:
    return _is_trace(value) or (_is_observation(value) and bool(_trace_id(value)))


def _read(row: Record, problems: Problems) -> Iterable[Span]:
    return _trace(row, problems) if _is_trace(row.value) else [_observation(row)]


SOURCE = Source(_is_row, _read, {key: {} for key in (*_LISTS, "observations")}, _LISTS)
