"""Reading text files as people save them."""

import codecs
import gzip
import io
import json
import re
import zlib
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from itertools import chain, islice
from pathlib import Path

from vitascope._encodings import legacy_encoding
from vitascope._errors import InputError

MAX_FILE_BYTES = 512 * 2**20
# Real logs shrink far less, even when every record repeats its tools.
_MOST_PACKING = 300
_GZIP_MAGIC = b"\x1f\x8b"
_ESCAPE = "surrogateescape"
_LINES_AHEAD = 200
_PIECE_CHARACTERS = 2**15
# Any other byte ends a character of GBK.
_WITHIN_CHARACTER = bytes(range(0x80, 0x100)) + b"0123456789"
_UNDECODED = re.compile("[\udc80-\udcff]")


class TooLargeError(InputError):
    """A file is past its limit."""


def read_text(path: Path, max_bytes: int = MAX_FILE_BYTES) -> str:
    """The text of a file, gzipped or not, in a Unicode encoding, GBK or Windows-1252."""
    _require_size(path, max_bytes)
    with _unpacked(path) as stream:
        data = stream.read(-1 if path.is_file() else max_bytes + 1)
    if len(data) > max_bytes:
        raise _too_large(path, max_bytes)
    try:
        return data.decode(json.detect_encoding(data))
    except UnicodeDecodeError as error:
        if encoding := legacy_encoding(data):
            return data.decode(encoding)
        line = data.count(b"\n", 0, error.start) + 1
        raise InputError(
            f"{path}:{line}: not text in one known encoding; save it as UTF-8"
        ) from None


def _require_size(path: Path, max_bytes: int) -> None:
    """Without keeping what it unpacks. Any other fault is left for the reading to find."""
    size = 0
    with suppress(OSError, InputError):
        if path.is_file():  # A pipe can be read only once.
            with _unpacked(path) as stream:
                is_packed = isinstance(stream, gzip.GzipFile)
                size = stream.seek(max_bytes + 1) if is_packed else path.stat().st_size
    if size > max_bytes:
        raise _too_large(path, max_bytes)


def read_lines(path: Path) -> Iterator[str | None]:
    """The same a line at a time, with None for a line that is not text."""
    return (line if is_text(line) else None for line in _decoded(_escaped_lines(path)))


def read_pieces(path: Path) -> Iterator[str]:
    """The same at any length, since a long line comes in several pieces. Check each `is_text`."""
    return _decoded(_escaped_pieces(path))


def is_text(piece: str) -> bool:
    return piece.isascii() or not _UNDECODED.search(piece)


def _decoded(lines: Iterator[str]) -> Iterator[str]:
    for line in lines:
        if line.isascii():
            yield line
            continue
        ahead, failure = [line], None
        try:
            ahead.extend(islice(lines, _LINES_AHEAD))
        except InputError as error:  # Raised after the lines that were read before it.
            failure = error
        encoding, rest = _legacy_encoding_of_lines(ahead), chain(ahead, lines)
        yield from _from_legacy(rest, encoding) if encoding else rest
        if failure:
            raise failure


def _from_legacy(pieces: Iterator[str], encoding: str) -> Iterator[str]:
    """A piece of the full length may end within a character, whose start then waits."""
    waiting = b""
    for piece in pieces:
        if not waiting and _is_plainly_unicode(piece, encoding):
            yield piece
            continue
        data, waiting = waiting + _as_bytes(piece), b""
        if len(piece) == _PIECE_CHARACTERS and not piece.endswith("\n"):
            decoder = codecs.getincrementaldecoder(encoding)(_ESCAPE)
            yield decoder.decode(data)
            waiting, _ = decoder.getstate()
        else:
            yield data.decode(encoding, _ESCAPE)
    if waiting:
        yield waiting.decode(encoding, _ESCAPE)


def _escaped_lines(path: Path) -> Iterator[str]:
    _require_size(path, MAX_FILE_BYTES)
    with _escaped(path) as text:
        room = MAX_FILE_BYTES
        while line := text.readline(room + 1):
            if (room := room - len(line)) < 0:
                raise _too_large(path, MAX_FILE_BYTES)
            yield line


def _escaped_pieces(path: Path) -> Iterator[str]:
    _refuse_bomb(path)
    with _escaped(path) as text:
        while piece := text.readline(_PIECE_CHARACTERS):
            yield piece


def _refuse_bomb(path: Path) -> None:
    try:
        _require_size(path, max(MAX_FILE_BYTES, _MOST_PACKING * path.stat().st_size))
    except OSError:
        pass  # The reading will say why.
    except TooLargeError:
        raise TooLargeError(
            f"{path}: unpacks to over {_MOST_PACKING} times its size, which is the limit; "
            "unpack it first if that is right"
        ) from None


@contextmanager
def _escaped(path: Path) -> Iterator[io.TextIOWrapper]:
    with _unpacked(path) as stream:
        yield io.TextIOWrapper(stream, json.detect_encoding(stream.peek(4)[:4]), _ESCAPE)


def _legacy_encoding_of_lines(lines: list[str]) -> str | None:
    """One line is too little to tell an old encoding from a damaged line of Unicode."""
    telling = [line for line in lines if not line.isascii()]
    if 2 * sum(bool(_UNDECODED.search(line)) for line in telling) <= len(telling):
        return None
    data = _as_bytes("".join(lines))
    # The last piece, or a file that was cut short, may end within a character.
    return legacy_encoding(data) or legacy_encoding(data.rstrip(_WITHIN_CHARACTER))


def _is_plainly_unicode(line: str, legacy: str) -> bool:
    """A log may have several writers. Some GBK is valid UTF-8 by chance, but then not Chinese."""
    return not _UNDECODED.search(line) and (legacy == "cp1252" or max(line) >= "\u0800")


def _as_bytes(escaped: str) -> bytes:
    return escaped.encode(errors=_ESCAPE)


@contextmanager
def _unpacked(path: Path) -> Iterator[io.BufferedReader | gzip.GzipFile]:
    try:
        with path.open("rb") as file:
            yield gzip.GzipFile(fileobj=file) if file.peek(2)[:2] == _GZIP_MAGIC else file
    except UnicodeDecodeError as error:
        raise InputError(f"{path}: damaged {error.encoding} text; save it as UTF-8") from None
    except (OSError, EOFError, zlib.error, UnicodeError) as error:
        raise InputError(f"{path}: {getattr(error, 'strerror', None) or error}") from None


def _too_large(path: Path, max_bytes: int) -> TooLargeError:
    return TooLargeError(f"{path}: larger than the limit of {max_bytes // 2**20} MiB")
