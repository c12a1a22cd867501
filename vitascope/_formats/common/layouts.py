"""Finding a file's records, whether it is JSON Lines, an array or one object."""

import re
from collections.abc import Callable, Iterator
from itertools import chain, groupby, pairwise, takewhile
from operator import itemgetter
from pathlib import Path

from vitascope._core.errors import InputError
from vitascope._formats.common.document import (
    DECODER,
    MOST_RECORD_CHARACTERS,
    TOO_LONG,
    Document,
    Paths,
)
from vitascope._formats.common.records import Problems, Record, as_object, cause_of
from vitascope._io.documents import TOO_DEEP, is_too_deep
from vitascope._io.files import is_text, not_text, read_pieces
from vitascope._io.spool import Spool

_LINES_TRIED = 20
_MOST_PIECES_TRIED = 10_000
# A line is parsed whole, so a longer file of one line is better read as a document.
_LONGEST_LONE_LINE = 4 * 2**20
_BLANK = " \t\r\n\ufeff"  # Files that were joined leave byte-order marks inside.
_BETWEEN_VALUES = re.compile(f"[{_BLANK},]*")
_CONTINUATIONS = (",", "]", "}")
_STOPPED = "nothing after it was read"
_Pieces = Iterator[tuple[int, str]]
"""Each with the number of its line."""


def records_of(
    path: Path, encoding: str, problems: Problems, long_lists: Paths
) -> Iterator[Record]:
    """Each line of JSON Lines, each item of an array, or the file's one object."""
    pieces, head, outline = _numbered_pieces(path, encoding, problems), Spool[tuple[int, str]](), []
    size = lines = 0
    for number, piece in pieces:
        head.append((number, piece))
        outline.append(_ends_of(piece))
        size, lines = size + len(piece), lines + (piece.endswith("\n") and not piece.isspace())
        if lines == _LINES_TRIED or size > MOST_RECORD_CHARACTERS or len(head) > _MOST_PIECES_TRIED:
            is_whole = False
            break
    else:
        is_whole = size <= _LONGEST_LONE_LINE
    if _has_whole_lines("".join(outline), "{}", is_whole=is_whole):
        return _of_lines(path, encoding, chain(head, pieces), problems, _object)
    if _has_whole_lines("".join(outline), "[]", is_whole=False):
        return _of_lines(path, encoding, chain(head, pieces), problems, _items)
    text = _while_text(path, encoding, chain(head, pieces), problems)
    return _of_document(path, Document(text), problems, long_lists)


def _ends_of(piece: str) -> str:
    """Cut out all that lies between the first and last character that are not blank."""
    first, last = len(piece) - len(piece.lstrip(_BLANK)), len(piece.rstrip(_BLANK)) - 1
    return piece[: first + 1] + piece[last:] if first < last else piece


def _has_whole_lines(start: str, brackets: str, *, is_whole: bool) -> bool:
    # Within one document, only a comma or a closing bracket can follow a whole value.
    lines = filter(None, (line.lstrip("\ufeff").rstrip(_BLANK) for line in start.split("\n")))
    return any(
        line[0] + line[-1] == brackets and not after.lstrip().startswith(_CONTINUATIONS)
        for line, after in pairwise([*lines, *[""] * is_whole])
    )


def _numbered_pieces(path: Path, encoding: str, problems: Problems) -> _Pieces:
    """Read the file in pieces. What comes before the break in a damaged archive is kept."""
    number, has_begun = 1, False
    try:
        for piece in read_pieces(path, encoding):
            yield number, piece
            number, has_begun = number + piece.endswith("\n"), True
    except InputError as error:
        if not has_begun:
            raise
        problems.add(Record(path, number), str(error))


def _of_lines(
    path: Path,
    encoding: str,
    pieces: _Pieces,
    problems: Problems,
    split: Callable[[Record], list[Record]],
) -> Iterator[Record]:
    for number, of_line in groupby(pieces, itemgetter(0)):
        with problems.at(Record(path, number)):
            if (line := _joined(of_line, encoding)).strip(_BLANK):
                value = DECODER.decode(line.lstrip("\ufeff").rstrip(_BLANK + ","))
                if is_too_deep(value):
                    raise ValueError(TOO_DEEP)
                yield from split(Record(path, number, value))


def _object(line: Record) -> list[Record]:
    as_object(line.value)
    return [line]


def _items(line: Record) -> list[Record]:
    if not isinstance(line.value, list):
        raise ValueError("expected a JSON array")
    return [Record(line.path, line.line, item, _within(n)) for n, item in enumerate(line.value)]


def _joined(of_line: _Pieces, encoding: str) -> str:
    kept, room = [], MOST_RECORD_CHARACTERS
    for _, piece in of_line:
        if not is_text(piece):
            raise ValueError(not_text(encoding))
        if (room := room - len(piece)) < 0:
            raise ValueError(TOO_LONG)
        kept.append(piece)
    return "".join(kept)


def _of_document(
    path: Path, document: Document, problems: Problems, long_lists: Paths
) -> Iterator[Record]:
    """Read an array an item at a time, so that one that was cut short still gives its start."""
    index: int | None = None
    try:
        while document.peek(_BETWEEN_VALUES):
            if document.take("[" if index is None else "]"):
                index = 0 if index is None else None
                continue
            record = Record(path, document.line, document.record(long_lists), _within(index))
            if is_too_deep(record.value):
                problems.add(record, TOO_DEEP)
            else:
                if index is None:
                    as_object(record.value)
                yield record
            index = None if index is None else index + 1
    except (ValueError, RecursionError) as error:
        cause = f"{cause_of(error)}; {_STOPPED}"
    else:
        cause = "" if index is None else "the array is cut short"
    if cause:
        problems.add(Record(path, document.line, None, _within(index)), cause)


def _within(index: int | None) -> str:
    return "" if index is None else f"[{index}]"


def _while_text(path: Path, encoding: str, pieces: _Pieces, problems: Problems) -> Iterator[str]:
    for number, piece in pieces:
        if not is_text(piece):
            problems.add(Record(path, number), not_text(encoding))
            yield "".join(takewhile(is_text, piece))
            return
        yield piece
