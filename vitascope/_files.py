"""Reading text files as people save them, and replacing files without losing them."""

import gzip
import io
import json
import os
import re
import zlib
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import TextIO

from vitascope._errors import InputError

MAX_FILE_BYTES = 512 * 2**20
_GZIP_MAGIC = b"\x1f\x8b"
_UNDECODED = re.compile("[\udc80-\udcff]")


class TooLargeError(InputError):
    """A file is past its limit."""


def read_text(path: Path, max_bytes: int = MAX_FILE_BYTES) -> str:
    """The text of a file, gzipped or not, in a Unicode encoding, GBK or Windows-1252."""
    with _unpacked(path) as stream:
        data = stream.read(max_bytes + 1)
    if len(data) > max_bytes:
        raise _too_large(path, max_bytes)
    try:
        return data.decode(json.detect_encoding(data))
    except UnicodeDecodeError as error:
        if (text := _in_legacy_encoding(data)) is None:
            raise InputError(f"{path}: byte {error.start} is not text; save it as UTF-8") from None
        return text


def read_lines(path: Path) -> Iterator[str | None]:
    """The same a line at a time, with None for a line that is not text."""
    with _unpacked(path) as stream:
        encoding = json.detect_encoding(stream.peek(4)[:4])
        lines = io.TextIOWrapper(stream, encoding, errors="surrogateescape")
        room, is_unicode = MAX_FILE_BYTES, False
        while line := lines.readline(room + 1):
            if (room := room - len(line)) < 0:
                raise _too_large(path, MAX_FILE_BYTES)
            if line.isascii():
                yield line
            elif not _UNDECODED.search(line):
                is_unicode = True
                yield line
            elif is_unicode:  # So the line is damaged, and another encoding would garble it.
                yield None
            else:
                yield _in_legacy_encoding(line.encode(errors="surrogateescape"))


@contextmanager
def _unpacked(path: Path) -> Iterator[io.BufferedReader | gzip.GzipFile]:
    try:
        with path.open("rb") as file:
            yield gzip.GzipFile(fileobj=file) if file.peek(2)[:2] == _GZIP_MAGIC else file
    except (OSError, EOFError, zlib.error, UnicodeError) as error:
        raise InputError(f"{path}: {getattr(error, 'strerror', None) or error}") from None


def _in_legacy_encoding(data: bytes) -> str | None:
    from charset_normalizer import from_bytes

    guess = from_bytes(data, cp_isolation=["gb18030", "cp1252"]).best()
    return str(guess) if guess else None


def _too_large(path: Path, max_bytes: int) -> TooLargeError:
    return TooLargeError(f"{path}: larger than the limit of {max_bytes // 2**20} MiB")


@contextmanager
def replacing(path: Path) -> Iterator[TextIO]:
    """Write a file under another name and move it into place, so a failure keeps the old one."""
    try:
        if path.exists() and not path.is_file():  # A pipe or a device cannot be replaced.
            with path.open("w", encoding="utf-8", newline="") as stream:
                yield stream
            return
        target = path.resolve()
        target.parent.mkdir(parents=True, exist_ok=True)
        draft = target.with_name(f".{target.name}.{os.getpid()}.tmp")
        try:
            with draft.open("w", encoding="utf-8", newline="") as stream:
                yield stream
            draft.replace(target)
        finally:
            draft.unlink(missing_ok=True)
    except OSError as error:
        raise InputError(f"cannot write {path}: {error.strerror}") from None
