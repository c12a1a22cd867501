"""Reading text files as people save them."""

import codecs
import gzip
import io
import re
import zlib
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

from vitascope._core.errors import InputError

MAX_FILE_BYTES = 512 * 2**20
UTF_8 = "utf-8"
# Real logs shrink far less, even when every record repeats its tools.
_MOST_PACKING = 300
_GZIP_MAGIC = b"\x1f\x8b"
_ESCAPE = "surrogateescape"
_PIECE_CHARACTERS = 2**15
_UNDECODED = re.compile("[\udc80-\udcff]")


class TooLargeError(InputError):
    """A file is past its limit."""


def read_text(path: Path, max_bytes: int = MAX_FILE_BYTES, encoding: str = UTF_8) -> str:
    """The text of a file, gzipped or not."""
    _require_size(path, max_bytes)
    with _unpacked(path) as stream:
        data = stream.read(-1 if path.is_file() else max_bytes + 1)
        if len(data) > max_bytes:
            raise _too_large(path, max_bytes)
        text = data.decode(_codec(data, encoding), _ESCAPE)
    if not is_text(text):
        line = next(n for n, line in enumerate(text.split("\n"), 1) if not is_text(line))
        raise InputError(f"{path}:{line}: {not_text(encoding)}")
    return text


def not_text(encoding: str = UTF_8) -> str:
    return (
        f"not {encoding.upper()} text; save it as UTF-8, or for tasks, logs and sheets "
        "name its encoding with --encoding"
    )


def checked_encoding(name: str) -> str:
    try:
        "".encode(name)
    except (LookupError, ValueError):
        raise InputError(f"unknown encoding {name!r}; try gbk, big5, cp1252 or utf-16") from None
    return codecs.lookup(name).name


def _codec(start: bytes, encoding: str) -> str:
    # A file that marks itself as UTF-8 is that, so a folder may hold both kinds.
    return "utf-8-sig" if start.startswith(codecs.BOM_UTF8) else encoding


def _require_size(path: Path, max_bytes: int) -> None:
    """Refuse a file that unpacks to too much. Any other fault is left for the reading to find."""
    size = 0
    with suppress(OSError, InputError):
        if path.is_file():  # A pipe can be read only once.
            with _unpacked(path) as stream:
                is_packed = isinstance(stream, gzip.GzipFile)
                size = stream.seek(max_bytes + 1) if is_packed else path.stat().st_size
    if size > max_bytes:
        raise _too_large(path, max_bytes)


def read_lines(path: Path) -> Iterator[str]:
    """The lines of a UTF-8 file, gzipped or not."""
    _require_size(path, MAX_FILE_BYTES)
    with _escaped(path, UTF_8) as text:
        room, number = MAX_FILE_BYTES, 1
        while line := text.readline(room + 1):
            if (room := room - len(line)) < 0:
                raise _too_large(path, MAX_FILE_BYTES)
            if not is_text(line):
                raise InputError(f"{path}:{number}: {not_text()}")
            yield line
            number += 1


def read_pieces(path: Path, encoding: str) -> Iterator[str]:
    """The lines of a file of any length, a long one in several pieces. Check each `is_text`."""
    _refuse_bomb(path)
    with _escaped(path, encoding) as text:
        while piece := text.readline(_PIECE_CHARACTERS):
            yield piece


def is_text(piece: str) -> bool:
    """Whether it was decoded whole and has no zeros, as UTF-16 read as UTF-8 does."""
    return "\0" not in piece and (piece.isascii() or not _UNDECODED.search(piece))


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
def _escaped(path: Path, encoding: str) -> Iterator[io.TextIOWrapper]:
    with _unpacked(path) as stream:
        yield io.TextIOWrapper(stream, _codec(stream.peek(3), encoding), _ESCAPE)


@contextmanager
def _unpacked(path: Path) -> Iterator[io.BufferedReader | gzip.GzipFile]:
    try:
        with path.open("rb") as file:
            yield gzip.GzipFile(fileobj=file) if file.peek(2)[:2] == _GZIP_MAGIC else file
    except UnicodeDecodeError as error:
        raise InputError(f"{path}: {not_text(error.encoding)}") from None
    except (OSError, EOFError, zlib.error, UnicodeError) as error:
        raise InputError(f"{path}: {getattr(error, 'strerror', None) or error}") from None


def _too_large(path: Path, max_bytes: int) -> TooLargeError:
    return TooLargeError(f"{path}: larger than the limit of {max_bytes // 2**20} MiB")
