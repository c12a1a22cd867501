"""Records with their places in a file, and what was wrong with the bad ones."""

import json
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any, TypeGuard, TypeVar

from pydantic import ValidationError

from vitascope._core.errors import InputError, validation_message
from vitascope._core.text import well_formed
from vitascope._formats.common.document import LongList, not_json
from vitascope._io.documents import TOO_DEEP
from vitascope._io.files import TooLargeError

_T = TypeVar("_T")
_MOST_BAD_RECORDS = 1_000_000


@dataclass(frozen=True)
class Record:
    path: Path
    line: int
    """Where it starts, or the record that it is a part of."""
    value: Any = None
    within: str = ""
    """Such as `simulations[3]`."""

    def place(self) -> "Record":
        """A copy without its value, so that a long log's JSON does not stay in memory."""
        return Record(self.path, self.line, None, self.within)

    def items(self, *spellings: str) -> Iterator["Record"]:
        """The records in one of its lists."""
        key = next((key for key in spellings if key in as_object(self.value)), spellings[0])
        items = self.value.get(key) or []
        if not is_list(items):
            raise ValueError(f"{key}: expected a list")
        stem = f"{self.within}.{key}".lstrip(".")
        return (Record(self.path, self.line, item, f"{stem}[{n}]") for n, item in enumerate(items))


@dataclass(frozen=True)
class Problem:
    file: str
    line: int
    within: str
    cause: str

    def __str__(self) -> str:
        return ": ".join(filter(None, (f"{self.file}:{self.line}", self.within, self.cause)))


@dataclass
class Problems:
    found: list[Problem] = field(default_factory=list)
    """Records that were left out."""
    warnings: list[Problem] = field(default_factory=list)
    """Records that were kept without a part that could not be read."""

    def add(self, record: Record, cause: str) -> None:
        if len(self.found) == _MOST_BAD_RECORDS:
            raise TooLargeError(
                f"more than {_MOST_BAD_RECORDS:,} records are bad, the first at {self.found[0]}"
            )
        self.found.append(_problem(record, cause))

    def warn(self, record: Record, *causes: str) -> None:
        self.warnings += [_problem(record, cause) for cause in dict.fromkeys(causes)]

    @contextmanager
    def at(self, record: Record) -> Iterator[None]:
        """Catch an error in the block, and report it as the record's."""
        try:
            yield
        except TooLargeError:
            raise
        except (ValueError, InputError, RecursionError, OverflowError) as error:
            self.add(record, cause_of(error))

    def read_each(self, records: Iterable[Record], read: Callable[[Record], _T]) -> Iterator[_T]:
        """What `read` makes of each record. A record for which it raises is reported."""
        for record in records:
            with self.at(record):
                yield read(record)


def _problem(record: Record, cause: str) -> Problem:
    file, cause = str(record.path), cause.removeprefix(f"{record.path}: ")
    return Problem(well_formed(file), record.line, record.within, well_formed(cause))


def cause_of(error: Exception) -> str:
    if isinstance(error, ValidationError):
        return validation_message(error)
    if isinstance(error, json.JSONDecodeError):
        return not_json(error.msg, error.colno)
    return TOO_DEEP if isinstance(error, RecursionError) else str(error)


def as_object(value: Any) -> dict[str, Any]:
    if not isinstance(value, dict):
        raise ValueError("expected a JSON object")
    return value


def is_list(value: Any) -> TypeGuard[Sequence[Any]]:
    return isinstance(value, list | LongList)


def file_stem(path: Path) -> str:
    return well_formed(Path(path.name.removesuffix(".gz")).stem)
