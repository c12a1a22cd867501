"""Telling each file's format, and reading the files as one run."""

import importlib
import pkgutil
from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import chain, islice
from pathlib import Path

from orchestrator.importers.log import Format
from orchestrator.importers.merging import merge
from orchestrator.importers.records import Problem, Problems, Record, records_of
from orchestrator.plan import Submission
from vitascope._errors import InputError

_RECORDS_TRIED = 1000
_PROBLEMS_QUOTED = 3


@dataclass
class Imported:
    submission: Submission
    """Its run has no name yet."""
    problems: list[Problem]
    """The records that were left out."""


def read_logs(paths: Sequence[Path]) -> Imported:
    problems = Problems()
    files: dict[Format, list[Iterator[Record]]] = defaultdict(list)
    for path in {path.resolve(): path for path in paths}.values():
        format_, records = _detect(path, problems)
        files[format_].append(records)
    logs = [log for format_, of in files.items() for log in format_.read(chain(*of), problems)]
    submission = merge(logs, problems)
    if not any(log.episodes for log in logs):
        causes = "; ".join(map(str, problems.found[:_PROBLEMS_QUOTED]))
        raise InputError(f"no conversation could be read: {causes or f'{paths[0]} holds none'}")
    return Imported(submission, problems.found)


def formats() -> list[Format]:
    names = (module.name for module in pkgutil.iter_modules([str(Path(__file__).parent)]))
    modules = (importlib.import_module(f"{__package__}.{name}") for name in names)
    return [module.FORMAT for module in modules if hasattr(module, "FORMAT")]


def _detect(path: Path, problems: Problems) -> tuple[Format, Iterator[Record]]:
    """The first record that a format knows decides for the whole file."""
    known, earlier = formats(), len(problems.found)
    records, head = records_of(path, problems), []
    for record in islice(records, _RECORDS_TRIED):
        head.append(record)
        for format_ in known:
            if isinstance(record.value, dict) and format_.recognises(record.value):
                return format_, chain(head, records)
    unread = problems.found[earlier:]
    if not (head or unread):
        raise InputError(f"{path}: the file is empty")
    cause = f"{path}: not in a known format" if head else unread[0]
    raise InputError(f"{cause}. `import` reads: {'; '.join(each.name for each in known)}")
