"""JSON and YAML documents: reading them within limits, and the lines that their parts are on."""

import json
import re
from collections import Counter
from collections.abc import Hashable, Iterator
from pathlib import Path
from typing import Any, NoReturn

import yaml

from vitascope._errors import InputError, place
from vitascope._files import read_text

MAX_YAML_BYTES = 4 * 2**20
MAX_YAML_VALUES = 1_000_000
MAX_DEPTH = 64
TOO_DEEP = f"nested deeper than the limit of {MAX_DEPTH} levels"
_TAG = "tag:yaml.org,2002:"
# Only JSON's numbers, booleans and null. So `no`, `18:30`, `007` and a date all stay text.
_PLAIN_SCALARS = {
    "null": r"~|null|Null|NULL|",
    "bool": r"true|True|TRUE|false|False|FALSE",
    "int": r"-?(0|[1-9][0-9]*)",
    "float": r"-?(0|[1-9][0-9]*)?\.[0-9]+([eE][-+]?[0-9]+)?",
    "merge": r"<<",
}


class _Loader(yaml.CSafeLoader):
    yaml_implicit_resolvers = {
        None: [(_TAG + kind, re.compile(f"({form})$")) for kind, form in _PLAIN_SCALARS.items()]
    }

    def construct_mapping(self, node: yaml.MappingNode, deep: bool = False) -> dict[Hashable, Any]:
        return {str(key): value for key, value in super().construct_mapping(node, deep).items()}


def read_json(path: Path) -> Any:
    text = read_text(path)
    if not text.strip():
        raise InputError(f"{path}: the file is empty")
    try:
        document = json.loads(text, object_pairs_hook=unique_keys, parse_constant=_no_constant)
    except json.JSONDecodeError as error:
        raise InputError(f"{path}:{error.lineno}:{error.colno}: not JSON: {error.msg}") from None
    except ValueError as error:
        raise InputError(f"{path}: {error}") from None
    except RecursionError:
        raise _too_deep(path) from None
    if is_too_deep(document):
        raise _too_deep(path)
    return document


def read_yaml(path: Path) -> Any:
    try:
        root = _compose(path, read_text(path, MAX_YAML_BYTES))
        return None if root is None else _Loader("").construct_document(root)
    except yaml.MarkedYAMLError as error:
        # The library's own message quotes the line, which may hold a key.
        mark = error.problem_mark or error.context_mark
        where = f"{path}:{mark.line + 1}:{mark.column + 1}" if mark else path
        problem = error.problem or error.context or ""
        hint = ' (text that holds ": " needs quotes)' if "mapping values" in problem else ""
        raise InputError(f"{where}: not YAML: {problem}{hint}") from None
    except (yaml.YAMLError, ValueError) as error:
        raise InputError(f"{path}: not YAML: {str(error).splitlines()[0]}") from None


def lines_of(path: Path) -> dict[str, int]:
    """The line of each key and item of a YAML or JSON file, by its place. Empty if unknown."""
    try:
        root = _compose(path, read_text(path, MAX_YAML_BYTES))
    except (yaml.YAMLError, InputError):  # Some JSON is not YAML, or is too large.
        return {}
    lines: dict[str, int] = {}
    for at, line, _ in _walk(root) if root else ():
        lines.setdefault(place(at), line)
    return lines


def _compose(path: Path, text: str) -> yaml.Node | None:
    depth = 0
    for event in yaml.parse(text, _Loader):  # First, since composing recurses in C.
        depth += isinstance(event, yaml.CollectionStartEvent)
        depth -= isinstance(event, yaml.CollectionEndEvent)
        if depth > MAX_DEPTH:
            raise _too_deep(path)
    root: yaml.Node | None = yaml.compose(text, _Loader)
    for count, (at, _, node) in enumerate(_walk(root) if root else ()):
        if len(at) > MAX_DEPTH:
            raise _too_deep(path)
        if count > MAX_YAML_VALUES:
            raise InputError(f"{path}: expands to more than the limit of {MAX_YAML_VALUES} values")
        if isinstance(node, yaml.MappingNode):
            _require_unique_keys(path, node)
    return root


def _walk(root: yaml.Node) -> Iterator[tuple[tuple[str | int, ...], int, yaml.Node]]:
    """Every node with its path and line, an alias each time that it is used."""
    pending: list[tuple[tuple[str | int, ...], int, yaml.Node]] = [
        ((), root.start_mark.line + 1, root)
    ]
    while pending:
        at, line, node = pending.pop()
        yield at, line, node
        if isinstance(node, yaml.SequenceNode):
            pending += [
                ((*at, n), item.start_mark.line + 1, item) for n, item in enumerate(node.value)
            ]
        elif isinstance(node, yaml.MappingNode):
            pending += [
                ((*at, str(key.value)), key.start_mark.line + 1, item) for key, item in node.value
            ]


def _require_unique_keys(path: Path, mapping: yaml.MappingNode) -> None:
    seen = set()
    for key, _ in mapping.value:
        line = key.start_mark.line + 1
        if not isinstance(key, yaml.ScalarNode):
            raise InputError(f"{path}:{line}: a key must be plain text")
        if key.value in seen:
            raise InputError(f"{path}:{line}: the key {key.value!r} appears twice")
        seen.add(key.value)


def unique_keys(pairs: list[tuple[str, Any]]) -> dict[str, Any]:
    mapping = dict(pairs)
    if len(mapping) < len(pairs):
        key = Counter(key for key, _ in pairs).most_common(1)[0][0]
        raise ValueError(f"the key {key!r} appears twice in one object")
    return mapping


def _no_constant(name: str) -> NoReturn:
    raise ValueError(f"{name} is not a JSON number")


def _too_deep(path: Path) -> InputError:
    return InputError(f"{path}: {TOO_DEEP}")


def is_too_deep(document: Any) -> bool:
    level = [document]
    for _ in range(MAX_DEPTH + 1):
        groups = [
            n.values() if isinstance(n, dict) else n for n in level if isinstance(n, dict | list)
        ]
        if not groups:
            return False
        level = [child for group in groups for child in group]
    return True
