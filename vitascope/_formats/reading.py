"""Detecting each file's format, and reading the files as one run."""

import importlib
import pkgutil
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cache
from itertools import chain, groupby, islice
from operator import itemgetter
from pathlib import Path

from vitascope import _formats
from vitascope._core.errors import InputError
from vitascope._core.submission import Submission
from vitascope._formats.common.importer import Format
from vitascope._formats.common.layouts import records_of
from vitascope._formats.common.merging import merge
from vitascope._formats.common.records import Problem, Problems, Record
from vitascope._io.files import UTF_8

_RECORDS_TRIED = 1000
_PROBLEMS_QUOTED = 3


@dataclass
class Imported:
    submission: Submission
    """Its run has no name yet."""
    problems: list[Problem]
    """The records that were left out."""
    warnings: list[Problem]
    """Those that were kept without a part that could not be read."""


def read_logs(paths: Sequence[Path], encoding: str = UTF_8) -> Imported:
    """Read log files as one run. Raises `InputError` if they hold no conversation."""
    problems = Problems()
    files = (_detect(path, encoding, problems) for path in {p.resolve(): p for p in paths}.values())
    logs = (
        log
        for format_, alike in groupby(files, key=itemgetter(0))
        for log in format_.read(chain.from_iterable(map(itemgetter(1), alike)), problems)
    )
    if not (submission := merge(logs, problems)):
        causes = "; ".join(map(str, problems.found[:_PROBLEMS_QUOTED]))
        raise InputError(f"no conversation could be read: {causes or f'{paths[0]} holds none'}")
    return Imported(submission, problems.found, problems.warnings)


@cache
def formats() -> list[Format]:
    """Every `FORMAT` in this package. Single files come before the folders' broader formats."""
    found = pkgutil.walk_packages(_formats.__path__, f"{_formats.__name__}.")
    names = sorted((module.name for module in found), key=lambda name: name.count("."))
    modules = map(importlib.import_module, names)
    return [module.FORMAT for module in modules if hasattr(module, "FORMAT")]


def _detect(path: Path, encoding: str, problems: Problems) -> tuple[Format, Iterator[Record]]:
    """Find a file's format and records. The first record that a format knows decides."""
    known, earlier = formats(), len(problems.found)
    long_lists = {key: rest for each in known for key, rest in each.long_lists.items()}
    records, head = records_of(path, encoding, problems, long_lists), []
    for record in islice(records, _RECORDS_TRIED):
        head.append(record)
        # An array in an array may be a conversation, which is known by its messages.
        values = record.value if isinstance(record.value, list) else [record.value]
        for format_ in known:
            if any(isinstance(value, dict) and format_.recognises(value) for value in values):
                return format_, chain(head, records)
    unread = problems.found[earlier:]
    if not (head or unread):
        raise InputError(f"{path}: the file is empty")
    why = "" if head else f" (line {unread[0].line}: {unread[0].cause})"
    names = "; ".join(each.name for each in known)
    raise InputError(f"{path}: not in a known format{why}. `import` reads: {names}")
