"""Importing the sheets that labellers have filled in."""

from collections import Counter
from collections.abc import Iterable, Sequence
from pathlib import Path
from typing import TypedDict

from judge_service.labels.agreement import agreement_on, status_of, votes_on
from judge_service.labels.arguments import StrPath, Warn, log_warning, validated
from judge_service.labels.gold import (
    by_origin,
    by_split,
    read_gold_labels,
    subject_of,
    write_gold_labels,
)
from judge_service.labels.sheets.files import disputes_beside, find_gold_file
from judge_service.labels.sheets.merging import merge, refuse
from judge_service.labels.sheets.reading import Sheet, read_sheet
from judge_service.labels.sheets.writing import write_sheet
from vitascope._core.errors import InputError
from vitascope._io.files import UTF_8, checked_encoding
from vitascope._workflows.outputs import require_writable
from vitascope.v1.reference_pb2 import ORIGIN_MODEL, ORIGIN_PERSON, Reference


class LabelSummary(TypedDict):
    """The state of one signal's items. `failing`, `splits` and `origins` count the settled ones."""

    signal: str
    items: int
    labellers: int
    alpha: float | None
    settled: int
    disputed: int
    waiting: int
    set_aside: int
    failing: int
    splits: dict[str, int]
    origins: dict[str, int]


class ImportedLabels(TypedDict):
    references: str
    disputes: str | None
    signals: list[LabelSummary]


@validated
def import_labels(
    sheets: Sequence[StrPath] = (),
    *,
    expert: Sequence[StrPath] = (),
    references: StrPath | None = None,
    by_model: bool = False,
    encoding: str = UTF_8,
    warn: Warn = log_warning,
) -> ImportedLabels:
    """Add labelled sheets to a gold label file, and write a sheet of the disputed items.

    The file is `references`, or else the one nearby that has the sheets' items. The answers in an
    `expert` sheet settle their items. If any row is wrong, nothing is imported.
    """
    panel, experts = _read(sheets, encoding), _read(expert, encoding)
    _require_answers(every := [*panel, *experts])
    file = Path(references) if references else find_gold_file(every)
    require_writable(file, store="")
    items = read_gold_labels([file])
    for remark in merge(items, file, panel, experts, ORIGIN_MODEL if by_model else ORIGIN_PERSON):
        warn(remark)
    write_gold_labels(file, items)

    disputes = None
    if disputed := [item for item in items if status_of(item) == "disputed"]:
        is_workbook = any(sheet.path.suffix.lower() == ".xlsx" for sheet in every)
        disputes = disputes_beside(file, ".xlsx" if is_workbook else ".csv")
        write_sheet(disputes, disputed, disputes=True)
    return {
        "references": str(file),
        "disputes": str(disputes) if disputes else None,
        "signals": [_summary(name, items) for name in sorted(set(map(subject_of, items)))],
    }


def _read(paths: Iterable[StrPath], encoding: str) -> list[Sheet]:
    distinct = {path.resolve(): path for path in map(Path, paths)}
    return [read_sheet(path, checked_encoding(encoding)) for path in distinct.values()]


def _require_answers(sheets: list[Sheet]) -> None:
    if not sheets:
        raise InputError("name at least one sheet")
    for sheet in sheets:
        if not (sheet.answers or sheet.problems):
            sheet.remarks.append(f"{sheet.path} has no labels.")
    if not any(sheet.answers for sheet in sheets):
        refuse([line for sheet in sheets for line in sheet.problems or sheet.remarks[::-1]])


def _summary(subject: str, gold_labels: Sequence[Reference]) -> LabelSummary:
    items = [item for item in gold_labels if subject_of(item) == subject]
    statuses = Counter(map(status_of, items))
    settled = [item for item in items if item.HasField("fails")]
    labels = [label for item in items for label, _ in votes_on(item) if not label.expert]
    return {
        "signal": subject,
        "items": len(items),
        "labellers": len({label.labeller.casefold() for label in labels}),
        "alpha": agreement_on(items),
        "settled": statuses["settled"],
        "disputed": statuses["disputed"],
        "waiting": statuses["waiting"],
        "set_aside": statuses["set_aside"],
        "failing": sum(item.fails for item in settled),
        "splits": by_split(settled),
        "origins": by_origin(settled),
    }
