"""The answers in a sheet that a labeller has filled in."""

import os
import re
from collections.abc import Iterator
from dataclasses import dataclass, field
from pathlib import Path

from judge_service.labels.sheets.tables import Table, read_tables
from judge_service.labels.sheets.words import (
    Column,
    bare,
    column_of,
    is_ambiguous,
    is_header,
    meaning_of,
    tidy,
)
from judge_service.labels.sheets.writing import DISPUTE_COLUMN, ID_PREFIX
from vitascope._core.errors import InputError
from vitascope._core.text import shorten
from vitascope._io.files import UTF_8

_DETAILS = ("step", "quote", "note")


@dataclass(frozen=True)
class Answer:
    place: str
    item: str
    labeller: str
    is_signed: bool
    """The sheet gives the labeller's name. Otherwise it is taken from the file's."""
    fails: bool | None
    step: str
    quote: str
    note: str


@dataclass
class Sheet:
    path: Path
    answers: list[Answer] = field(default_factory=list)
    problems: list[str] = field(default_factory=list)
    remarks: list[str] = field(default_factory=list)
    is_of_disputes: bool = False
    is_written_in: bool = False


def read_sheet(path: Path, encoding: str = UTF_8) -> Sheet:
    sheet = Sheet(path)
    if not (tables := read_tables(path, encoding)):
        raise InputError(
            f"{path} has no row that heads a column `id` and a column `label`; "
            "it should be a sheet from `vitascope labels export`"
        )
    for source, table in tables.items():
        sheet.answers += _answers(sheet, source, table)
    return sheet


def path_text(path: str) -> str:
    """Decode a path, keeping names that are not in the locale's encoding distinct."""
    return os.fsencode(path).decode(errors="backslashreplace")


def without_suffix(path: str) -> str:
    return re.sub(r"(\.(csv|tsv|txt|xlsx))?(\.gz)?$", "", path, flags=re.IGNORECASE)


def _answers(sheet: Sheet, source: str, table: Table) -> Iterator[Answer]:
    header = next(filter(is_header, table))
    columns: dict[Column, int] = {}
    for place, heading in enumerate(header):
        if (key := column_of(heading)) and columns.setdefault(key, place) != place:
            raise InputError(
                f"{source} has two columns headed {heading!r}; "
                "give each its labeller's name, as in `label ann`"
            )
    labellers = [who for name, who in columns if name == "label"]
    if len(labellers) == 1 and ("labeller", "") in columns:  # Whatever its heading says.
        columns.setdefault(("labeller", labellers[0]), columns["labeller", ""])
    sheet.is_of_disputes |= DISPUTE_COLUMN in map(bare, header)
    # A sort can move the header, so rows above it count if they are items.
    top = table.index(header)
    rows = [
        (number, cells)
        for number, row in enumerate(table, start=1)
        if (cells := {key: row[at].strip() for key, at in columns.items() if at < len(row)})
        and not is_header(row)
        and (number > top or tidy(cells.get(("id", ""), "")).lower().startswith(ID_PREFIX))
    ]
    _remark_on_unread(sheet, source, header, [table[number - 1] for number, _ in rows], labellers)
    for who in labellers:
        yield from _answers_of(sheet, who, {f"{source}, row {n}": cells for n, cells in rows})


def _answers_of(sheet: Sheet, who: str, rows: dict[str, dict[Column, str]]) -> Iterator[Answer]:
    signed = [name for cells in rows.values() if (name := tidy(cells.get(("labeller", who), "")))]
    is_shared = len({name.casefold() for name in signed}) > 1
    is_headed = bool(who) and not who.isdigit()
    unsigned = who if is_headed else f"{without_suffix(path_text(sheet.path.name))} {who}".strip()
    for place, cells in rows.items():
        step, quote, note = (cells.get((name, who), cells.get((name, ""), "")) for name in _DETAILS)
        word = tidy(cells.get(("label", who), ""))
        sheet.is_written_in |= bool(word or step or quote or note)
        if not word:
            if not who and (step or quote) and not any(k[0] == "label" and cells[k] for k in cells):
                sheet.remarks.append(f"{place} marks a fault and has no label, so it is left out.")
            continue
        item = tidy(cells.get(("id", ""), "")).lower().removeprefix(ID_PREFIX)
        name = tidy(cells.get(("labeller", who), ""))
        meaning = meaning_of(word)
        if not item:
            sheet.problems.append(f"{place}: it has the label {shorten(word, 40)!r} and no id")
        elif not meaning:
            cause = "could mean either" if is_ambiguous(word) else "is not a label"
            sheet.problems.append(
                f"{place}: {shorten(word, 40)!r} {cause}; write pass, fail, n.a. or unsure"
            )
        elif is_shared and not name:
            sheet.problems.append(
                f"{place}: the sheet has several labellers, and this row has none"
            )
        else:
            fails = {"pass": False, "fail": True}.get(meaning)
            note = note if fails is not None else f"{meaning} {note}".strip()
            name = name or (signed[0] if signed else unsigned)
            yield Answer(place, item, name, bool(signed) or is_headed, fails, step, quote, note)


def _remark_on_unread(
    sheet: Sheet, source: str, header: list[str], rows: Table, labellers: list[str]
) -> None:
    for at in range(max(map(len, rows), default=0)):
        heading = header[at] if at < len(header) else ""
        texts = [row[at] for row in rows if at < len(row) and row[at].strip()]
        if not texts:
            continue
        if column := column_of(heading):
            name, who = column
            if name in _DETAILS and who and who not in labellers:
                sheet.is_written_in = True
                sheet.remarks.append(
                    f"{source}: the column {heading!r} was not read, since no column is headed "
                    f"`label {who}`. To have it read, head it `{name}`."
                )
            continue
        if not bare(heading).startswith(("question", "boundary", "evidence", DISPUTE_COLUMN)):
            sheet.is_written_in = True
        if all(map(meaning_of, texts)):
            sheet.remarks.append(
                f"{sheet.path}: the column {heading!r} was not read. "
                f"If it is a labeller's, head it `label {heading or 'NAME'}`."
            )
