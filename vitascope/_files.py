"""Reading JSON and YAML files as people save them, and replacing files without losing them."""

import gzip
import json
import os
import zlib
from collections import Counter
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any, NoReturn, TextIO

from vitascope._errors import InputError

MAX_FILE_BYTES = 512 * 2**20
MAX_YAML_BYTES = 4 * 2**20
MAX_YAML_VALUES = 200_000
MAX_DEPTH = 64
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


def read_json(path: Path) -> Any:
    text = read_text(path)
    if not text.strip():
        raise InputError(f"{path}: the file is empty")
    try:
        document = json.loads(text, object_pairs_hook=_unique_keys, parse_constant=_no_constant)
    except json.JSONDecodeError as error:
        raise InputError(f"{path}:{error.lineno}:{error.colno}: not JSON: {error.msg}") from None
    except ValueError as error:
        raise InputError(f"{path}: {error}") from None
    except RecursionError:
        raise _too_deep(path) from None
    _check_size(path, document, most_values=len(text))
    return document


def read_yaml(path: Path) -> Any:
    """A YAML 1.2 document, in which `no` and `18:30` are text and a repeated key is an error."""
    from ruamel.yaml import YAML
    from ruamel.yaml.constructor import DuplicateKeyError
    from ruamel.yaml.error import MarkedYAMLError, YAMLError

    try:
        document = YAML(typ="safe", pure=True).load(read_text(path, MAX_YAML_BYTES))
    except MarkedYAMLError as error:
        # The library's own message quotes the line or the values, which may hold a key.
        problem = error.problem or error.context
        if isinstance(error, DuplicateKeyError):
            problem = problem.partition(" with value")[0]
        mark = error.problem_mark or error.context_mark
        raise InputError(f"{path}:{mark.line + 1}:{mark.column + 1}: not YAML: {problem}") from None
    except (YAMLError, ValueError, TypeError) as error:
        raise InputError(f"{path}: not YAML: {str(error).splitlines()[0]}") from None
    except RecursionError:
        raise _too_deep(path) from None
    _check_size(path, document, MAX_YAML_VALUES)
    return document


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


def _unique_keys(pairs: list[tuple[str, Any]]) -> dict[str, Any]:
    mapping = dict(pairs)
    if len(mapping) < len(pairs):
        key = Counter(key for key, _ in pairs).most_common(1)[0][0]
        raise ValueError(f"the key {key!r} appears twice in one object")
    return mapping


def _no_constant(name: str) -> NoReturn:
    raise ValueError(f"{name} is not a JSON number")


def _too_deep(path: Path) -> InputError:
    return InputError(f"{path}: nested deeper than the limit of {MAX_DEPTH} levels")


def _check_size(path: Path, document: Any, most_values: int) -> None:
    """Walk the document level by level, counting an alias each time it is used."""
    level, values = [document], 0
    for _ in range(MAX_DEPTH + 1):
        groups = [
            node.values() if isinstance(node, dict) else node
            for node in level
            if isinstance(node, dict | list)
        ]
        if not groups:
            return
        values += sum(map(len, groups))
        if values > most_values:
            raise InputError(f"{path}: expands to more than the limit of {most_values} values")
        level = [child for group in groups for child in group]
    raise _too_deep(path)
