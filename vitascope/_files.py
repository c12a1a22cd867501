"""Reading text files as people save them, and replacing files without losing them."""

import gzip
import json
import os
import zlib
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import TextIO

from vitascope._errors import InputError

MAX_FILE_BYTES = 512 * 2**20
_GZIP_MAGIC = b"\x1f\x8b"


def read_text(path: Path, max_bytes: int = MAX_FILE_BYTES) -> str:
    """The text of a file, gzipped or not, in a Unicode encoding, GBK or Windows-1252."""
    try:
        with path.open("rb") as file:
            stream = gzip.GzipFile(fileobj=file) if file.peek(2)[:2] == _GZIP_MAGIC else file
            data = stream.read(max_bytes + 1)
    except (OSError, EOFError, zlib.error) as error:
        raise InputError(f"{path}: {getattr(error, 'strerror', None) or error}") from None
    if len(data) > max_bytes:
        raise InputError(f"{path}: larger than the limit of {max_bytes // 2**20} MiB")
    try:
        return data.decode(json.detect_encoding(data))
    except UnicodeDecodeError as error:
        from charset_normalizer import from_bytes

        if guess := from_bytes(data, cp_isolation=["gb18030", "cp1252"]).best():
            return str(guess)
        raise InputError(f"{path}: byte {error.start} is not text; save it as UTF-8") from None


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
