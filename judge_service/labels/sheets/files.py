"""The files that go with a sheet, and which of them may be written over."""

from collections.abc import Sequence
from itertools import count
from pathlib import Path

from judge_service.labels.gold import read_gold_labels
from judge_service.labels.sheets.reading import Sheet, read_sheet
from vitascope._core.errors import InputError
from vitascope.v1.reference_pb2 import Reference

_ENDING = ".references.jsonl"


def is_free(path: Path) -> bool:
    """Whether the file is missing, or is a sheet that nobody has written in."""
    try:
        return not path.exists() or not read_sheet(path).is_written_in
    except InputError:
        return False


def gold_file_beside(sheet: Path) -> Path:
    return sheet.with_name(sheet.stem + _ENDING)


def gold_labels_to_replace(path: Path) -> list[Reference]:
    if not path.is_file() or not path.stat().st_size:
        return []
    try:
        return read_gold_labels([path])
    except InputError as error:
        raise InputError(f"will not write over a file that is not gold labels: {error}") from None


def find_gold_file(sheets: Sequence[Sheet]) -> Path:
    """Find the one file with the sheets' items that is beside them, a folder up, or here."""
    parents = [sheet.path.resolve().parent for sheet in sheets]
    folders = {Path.cwd().resolve(), *parents, *(parent.parent for parent in parents)}
    ids = {answer.item for sheet in sheets for answer in sheet.answers}
    shares = {
        path: len(ids.intersection(r.id.lower() for r in read_gold_labels([path])))
        for path in sorted(path for folder in folders for path in folder.glob(f"*{_ENDING}"))
    }
    # With a damaged id no file has them all, and the row is named later.
    found = [p for p, share in shares.items() if share == len(ids)]
    found = found or [p for p, share in shares.items() if share]
    if len(found) != 1:
        cause = (
            " and ".join(map(str, found)) + " each have" if found else f"no *{_ENDING} nearby has"
        )
        raise InputError(f"{cause} these items; name the file with --references")
    here = Path.cwd().resolve()
    return found[0].relative_to(here) if found[0].is_relative_to(here) else found[0]


def disputes_beside(gold_labels: Path, suffix: str) -> Path:
    """Name a sheet of disputes that replaces none in which an expert has written."""
    stem = gold_labels.name.removesuffix(_ENDING).removesuffix(".jsonl")
    names = (f"{stem}.disputes{f'-{n}' if n > 1 else ''}{suffix}" for n in count(1))
    return next(filter(is_free, map(gold_labels.with_name, names)))
