"""The cells of a sheet, however a spreadsheet saved it."""

import csv
import io
import re
import warnings
import zipfile
from collections.abc import Iterable
from itertools import tee, zip_longest
from pathlib import Path
from typing import Any

from judge_service.labels.sheets.words import is_header
from vitascope._core.errors import InputError
from vitascope._io.files import read_text

Table = list[list[str]]
_MAX_BYTES = 256 * 2**20
_MAX_CELLS = 5_000_000
_ZIP, _OLD_EXCEL = b"PK\x03\x04", b"\xd0\xcf\x11\xe0"


def read_tables(path: Path, encoding: str) -> dict[str, Table]:
    """Read the tables that have a header, keyed by file and tab."""
    try:
        with path.open("rb") as file:
            magic = file.read(4)
    except OSError as error:
        raise InputError(f"{path}: {error.strerror}") from None
    if magic == _OLD_EXCEL:
        raise InputError(f"{path} is an old or encrypted workbook; save it as .xlsx or .csv")
    if magic == _ZIP:
        tabs = {name: rows for name, rows in _worksheets(path).items() if any(map(is_header, rows))}
        if len(tabs) == 1:
            return {str(path): rows for rows in tabs.values()}
        return {f"{path}, tab {name!r}": rows for name, rows in tabs.items()}
    text = read_text(path, _MAX_BYTES, encoding).lstrip("\ufeff")
    declared = re.match(r'"?sep=([^"\r\n])"?[,;\t]*(?:\r\n|\r|\n)', text, re.IGNORECASE)
    text = text[declared.end() :] if declared else text
    csv.field_size_limit(max(csv.field_size_limit(), len(text)))
    delimiters = list(dict.fromkeys((declared[1] if declared else "") + ",;\t|"))
    # Before any row is built, since one of a million commas takes eight megabytes.
    if max(map(text.count, delimiters)) + max(map(text.count, "\r\n")) > _MAX_CELLS:
        raise _too_many_cells(path)
    delimiter = _first_to_show_a_header(text, delimiters)
    return {str(path): _rows(path, text, delimiter)} if delimiter else {}


def _first_to_show_a_header(text: str, delimiters: list[str]) -> str | None:
    """Find the delimiter row by row, since wrongly split evidence can look like a header."""
    lines = tee(io.StringIO(text, newline=""), len(delimiters))
    readers = (csv.reader(own, delimiter=d) for own, d in zip(lines, delimiters, strict=True))
    for rows in zip_longest(*readers):
        for delimiter, row in zip(delimiters, rows, strict=True):
            if row and is_header(row):
                return delimiter
    return None


def _rows(path: Path, text: str, delimiter: str) -> Table:
    """Parse strictly, since a stray quotation mark would swallow the rows after it."""
    rows: Table = []
    try:
        rows.extend(csv.reader(io.StringIO(text, newline=""), delimiter=delimiter, strict=True))
    except csv.Error as error:
        raise InputError(
            f"{path}, row {len(rows) + 1}: a quoted cell is broken or cut short ({error}); "
            "save the sheet again from a spreadsheet"
        ) from None
    return rows


def _worksheets(path: Path) -> dict[str, Table]:
    from openpyxl import load_workbook

    try:
        with path.open("rb") as file, warnings.catch_warnings(action="ignore"):
            if sum(part.file_size for part in zipfile.ZipFile(file).infolist()) > _MAX_BYTES:
                raise _too_large(path)
            return _cells(path, load_workbook(file, read_only=True, data_only=True).worksheets)
    except InputError:
        raise
    except Exception as error:  # A damaged workbook can raise nearly anything.
        raise InputError(
            f"{path} cannot be read as a workbook ({error}); save it as .xlsx or .csv"
        ) from None


def _cells(path: Path, sheets: Iterable[Any]) -> dict[str, Table]:
    """Read all tabs. The limits count text, since tabs can share a part, and cells a string."""
    tables: dict[str, Table] = {}
    cells = characters = 0
    for sheet in sheets:
        sheet.reset_dimensions()  # Some programs record them wrongly.
        table = tables.setdefault(sheet.title, [])
        for values in sheet.iter_rows(values_only=True):
            table.append(row := ["" if value is None else str(value) for value in values])
            if (cells := cells + max(len(row), 1)) > _MAX_CELLS:
                raise _too_many_cells(path)
            if (characters := characters + sum(map(len, row))) > _MAX_BYTES:
                raise _too_large(path)
    return tables


def _too_large(path: Path) -> InputError:
    return InputError(f"{path}: larger than the limit of {_MAX_BYTES // 2**20} MiB")


def _too_many_cells(path: Path) -> InputError:
    return InputError(f"{path}: more than the limit of {_MAX_CELLS:,} cells; split the sheet")
