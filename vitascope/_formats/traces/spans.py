"""Spans and log records, whichever tracing back end exported them."""

import base64
import hashlib
import json
import re
from collections.abc import Callable, Iterable, Iterator
from contextlib import suppress
from dataclasses import dataclass, field
from datetime import UTC, datetime
from typing import Annotated, Any, Literal

from pydantic import AfterValidator, BeforeValidator, Field, TypeAdapter

from vitascope._chat.dialogue import Timing
from vitascope._chat.lenient import nanoseconds
from vitascope._core.dates import year_first
from vitascope._formats.common.document import Paths
from vitascope._formats.common.records import Problems, Record, is_list

_HEX = re.compile(r"[0-9a-fA-F]+")
_NUMBER = re.compile(r"\d+(\.\d+)?")
_DATE = TypeAdapter(datetime)
LATEST_NANOSECOND = 2**63
Kind = Literal["model", "tool", "agent"]


def _hex_id(text: str, digits: int) -> str:
    # OTLP's JSON has ids in hex, plain protobuf JSON in base64, and Jaeger drops leading zeros.
    if not text:
        return ""
    if _HEX.fullmatch(text) and len(text) <= digits:
        return text.lower().zfill(digits)
    try:
        if len(found := base64.b64decode(text, "-_", validate=True).hex()) == digits:
            return found
    except ValueError:
        pass
    raise ValueError(f"expected an id of {digits // 2} bytes, in hex or base64")


def any_id(text: str, digits: int) -> str:
    """An id in hex. One that is free text, as Langfuse allows, is hashed."""
    with suppress(ValueError):
        return _hex_id(text.removeprefix("0x").replace("-", "") or text, digits)
    return hashlib.sha256(text.encode()).hexdigest()[:digits]


def _instant(value: Any) -> Any:
    """Nanoseconds since 1970, from a date (in UTC unless it says), a count or a JS `HrTime`."""
    match value:
        case [int(seconds), int(rest)]:
            return seconds * 10**9 + rest
        case str() if _NUMBER.fullmatch(value):
            return _instant(json.loads(value))
        case str() if value:
            time = _DATE.validate_python(year_first(value.removesuffix(" UTC")))
            return nanoseconds(time.replace(tzinfo=time.tzinfo or UTC))
        case int() | float() if 0 < value < 1e17:
            # Between 1973 and 2262, a count's size tells its unit.
            return round(value * (10**9 if value < 1e11 else 10**6 if value < 1e14 else 10**3))
    return value or 0


TraceId = Annotated[str, AfterValidator(lambda text: _hex_id(text, 32))]
SpanId = Annotated[str, AfterValidator(lambda text: _hex_id(text, 16))]
Nanoseconds = Annotated[int, Field(ge=0, lt=LATEST_NANOSECOND)]
Instant = Annotated[Nanoseconds, BeforeValidator(_instant)]


@dataclass
class Event:
    """An event of a span, or the content of a log record."""

    name: str
    attributes: dict[str, Any]
    body: Any = None
    time: int = 0
    dropped_attributes: int = 0


@dataclass
class LogRecord:
    """An event that was exported apart from its span. Either id may be empty."""

    record: Record
    trace_id: str
    span_id: str
    event: Event

    def __post_init__(self) -> None:
        self.record = self.record.place()


@dataclass(eq=False)
class Span:
    record: Record
    trace_id: str
    id: str
    parent_id: str
    name: str
    start: int
    end: int
    attributes: dict[str, Any]
    scope: str = ""
    """The library that made it."""
    error: str | None = None
    """What its status says, if that is an error."""
    events: list[Event] = field(default_factory=list)
    dropped_attributes: int = 0
    dropped_events: int = 0
    trace_name: str = ""
    """The trace's id as the file has it, where that need not be hex."""
    parent: "Span | None" = None
    kind: Kind | None = None
    """Set once its trace is whole, as `parent` is."""
    warnings: list[str] = field(default_factory=list)
    """What was found to be lost or unreadable while it was read."""

    def __post_init__(self) -> None:
        self.record = self.record.place()

    @property
    def timing(self) -> Timing:
        return Timing(self.start, self.end, self.id)

    def first(self, *keys: str) -> Any:
        """The value of the first of these attributes that it has."""
        return next((v for key in keys if (v := self.attributes.get(key)) not in (None, "")), None)

    def ancestors(self) -> Iterator["Span"]:
        seen, span = {self}, self.parent
        while span and span not in seen:
            yield span
            seen.add(span)
            span = span.parent

    def warn(self, cause: str) -> None:
        self.warnings.append(cause)

    def wrappers(self) -> Iterator["Span"]:
        """The spans of models that other layers of instrumentation put around this request."""
        for ancestor in self.ancestors():
            if ancestor.kind in ("tool", "agent") or 0 < ancestor.end <= self.start:
                return
            if ancestor.kind == "model":
                yield ancestor

    def encloses(self, other: "Span") -> bool:
        """Whether it is around the other, by ancestry or, across libraries, by time."""
        is_inside = other.end <= self.end or other.scope != self.scope
        return self in other.ancestors() or (self.start <= other.start < self.end and is_inside)

    def is_within(self, kind: Kind) -> bool:
        return any(ancestor.kind == kind for ancestor in self.ancestors())


@dataclass(frozen=True)
class Source:
    """One way in which files hold spans."""

    is_row: Callable[[Any], bool]
    read_row: Callable[[Record, Problems], Iterable[Span | LogRecord]]
    long_lists: Paths
    wrappers: tuple[str, ...] = ()
    """The keys under which a record may list its rows."""

    def recognises(self, value: dict[str, Any]) -> bool:
        return self.is_row(value) or self._wrapper(value) is not None

    def read(self, record: Record, problems: Problems) -> Iterator[Span | LogRecord]:
        for row in record.items(key) if (key := self._wrapper(record.value)) else [record]:
            with problems.at(row):
                yield from self.read_row(row, problems)

    def _wrapper(self, value: dict[str, Any]) -> str | None:
        lists = (key for key in self.wrappers if is_list(value.get(key)))
        return next((key for key in lists if any(map(self.is_row, value[key]))), None)


def unquoted(value: Any) -> Any:
    """The text in a JSON string, for libraries that encode every value, even twice."""
    while isinstance(value, str) and value.startswith('"'):
        try:
            value = json.loads(value)
        except ValueError:
            break
    return value
