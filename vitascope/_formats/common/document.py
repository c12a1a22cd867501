"""Reading a JSON document of any length a value at a time, with the standard decoder.

ijson cannot take its place: it gives no line numbers, and refuses NaN and integers past 2**63.
"""

import json
import re
from collections.abc import Iterator, Mapping, Sequence
from typing import Any

from vitascope._io.documents import TOO_DEEP, is_too_deep, unique_keys
from vitascope._io.spool import Spool

Paths = Mapping[str, "Paths"]
"""A tree of keys. Each branch ends at a list that may be long, and may pass through other lists."""

MOST_RECORD_CHARACTERS = 64 * 2**20
TOO_LONG = f"longer than the limit of {MOST_RECORD_CHARACTERS // 2**20} MiB"
# NaN is let through, since Python writes it into fields that nothing here reads.
DECODER = json.JSONDecoder(object_pairs_hook=unique_keys)
_READ_AHEAD = 2**19
# This near the end of what has been read, a number or an escape may only seem to end or be wrong.
_EDGE = 32
_SPACE = re.compile(r"[ \t\r\n]*")


class LongList(Sequence[Any]):
    """A JSON array whose items are kept in a spool."""

    def __init__(self, spool: Spool[Any], places: range) -> None:
        self._spool, self._places = spool, places

    def __len__(self) -> int:
        return len(self._places)

    def __getitem__(self, index: int) -> Any:  # type: ignore[override]  # No slices.
        return self._spool[self._places[index]]


class Document:
    """Splits JSON into values. After an error, `line` is the mistake's, and reading is over."""

    def __init__(self, pieces: Iterator[str]) -> None:
        self._pieces = pieces
        self._spool: Spool[Any] = Spool()
        self._text = ""
        self._at = self._counted = self._first_column = 0
        self._line = 1
        self._room = MOST_RECORD_CHARACTERS

    @property
    def line(self) -> int:
        self._line += self._text.count("\n", self._counted, self._at)
        self._counted = self._at
        return self._line

    def peek(self, passing: re.Pattern[str] = _SPACE) -> str:
        """The next character that matters, or nothing at the end."""
        while True:
            if gap := passing.match(self._text, self._at):
                self._go_to(gap.end())
            if self._at < len(self._text) or not self._read_on():
                return self._text[self._at : self._at + 1]

    def take(self, character: str) -> bool:
        if is_next := self.peek() == character:
            self._go_to(self._at + 1)
        return is_next

    def record(self, long_lists: Paths) -> Any:
        """The next value. The limit on its length leaves out its long lists."""
        value = self._value(long_lists)
        self._room = MOST_RECORD_CHARACTERS
        return value

    def _value(self, paths: Paths) -> Any:
        if not (paths and self.take("{")):
            return self._whole()
        pairs = []
        for _ in self._parts("}"):
            if self.peek() != '"':
                raise self._mistake("Expecting property name enclosed in double quotes", self._at)
            key = self._whole()
            self._expect(":")
            is_list = key in paths and self.take("[")
            pairs.append((key, (self._list if is_list else self._value)(paths.get(key, {}))))
        return unique_keys(pairs)

    def _list(self, paths: Paths) -> Sequence[Any]:
        if paths:
            return [self._value(paths) for _ in self._parts("]")]
        first, room = len(self._spool), self._room
        for _ in self._parts("]"):
            if is_too_deep(item := self._whole()):
                raise ValueError(TOO_DEEP)
            self._spool.append(item)
            self._room = room
        return LongList(self._spool, range(first, len(self._spool)))

    def _parts(self, closing: str) -> Iterator[None]:
        if self.take(closing):
            return
        yield
        while not self.take(closing):
            self._expect(",")
            yield

    def _expect(self, character: str) -> None:
        if not self.take(character):
            raise self._mistake(f"Expecting '{character}' delimiter", self._at)

    def _whole(self) -> Any:
        self.peek()
        while True:
            try:
                value, end = DECODER.raw_decode(self._text, self._at)
            except json.JSONDecodeError as error:
                is_open = error.msg.startswith("Unterminated") or self._is_at_edge(error.pos)
                if not (is_open and self._read_on()):
                    raise self._mistake(error.msg, error.pos) from None
            else:
                if not (self._is_at_edge(end) and self._read_on()):
                    self._go_to(end)
                    return value

    def _is_at_edge(self, position: int) -> bool:
        return position > len(self._text) - _EDGE

    def _go_to(self, position: int) -> None:
        self._room -= position - self._at
        self._at = position
        if self._room < 0:
            raise ValueError(TOO_LONG)

    def _read_on(self) -> bool:
        """Read at least as much text as is left, so that a long value is parsed few times."""
        left = len(self._text) - self._at
        if left > self._room + _EDGE:
            raise ValueError(TOO_LONG)
        more, wanted = [], max(min(left, self._room - left), _READ_AHEAD)
        for piece in self._pieces:
            more.append(piece)
            if (wanted := wanted - len(piece)) <= 0:
                break
        if more:
            self._line, self._first_column = self.line, self._column(self._at)
            self._text = "".join([self._text[self._at :], *more])
            self._at = self._counted = 0
        return bool(more)

    def _column(self, position: int) -> int:
        line_end = self._text.rfind("\n", 0, position)
        return position - line_end - 1 if line_end >= 0 else self._first_column + position

    def _mistake(self, cause: str, position: int) -> ValueError:
        self._at = position
        return ValueError(not_json(cause, self._column(position) + 1))


def not_json(cause: str, column: int) -> str:
    return f"not JSON at column {column}: {cause.removesuffix(' at')}"
