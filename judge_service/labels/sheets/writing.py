"""A sheet of items to label. It holds nothing of what a judge made of them."""

import csv
import math
import re
from collections.abc import Iterator, Sequence
from io import BytesIO
from pathlib import Path

from rich.cells import cell_len

from judge_service.labels.agreement import votes_on
from judge_service.signals.catalogue import chosen_signals
from judge_service.signals.llm.definition import parse_definition
from judge_service.signals.llm.evidence import EVERYTHING, transcript
from vitascope._formats.common.values import cell
from vitascope._io.replacing import replacing
from vitascope.v1.diagnosis_pb2 import Signal
from vitascope.v1.judge_pb2 import SignalChoice
from vitascope.v1.reference_pb2 import Reference

ID_PREFIX = "item-"
"""Keeps a spreadsheet from reading an id such as 12e4 as a number."""
DISPUTE_COLUMN = "dispute"
_TO_FILL = ("label", "step", "quote", "note", "labeller")
_WIDTHS = {"id": 21, "label": 9, "step": 6, "question": 40, "boundary": 90, DISPUTE_COLUMN: 40}
# A row is at most 409 points high, so a cell holds only as much as that shows.
_TALLEST_ROW, _PAGE_LINES, _PAGE_WIDTH = 409, 30, 110
_PIECE = re.compile(r"[^\n]{1,1500}\n?|\n")
_LONGEST_CELL = 16_000  # A cell takes 32,767 UTF-16 units, and a character may be two.
_NOT_IN_XML = re.compile("[\x00-\x08\x0b\x0c\x0e-\x1f\ufffe\uffff]")
_HOW = "Label it pass, fail, n.a. or unsure (通过、不通过、不适用、不确定)."


def write_sheet(path: Path, items: Sequence[Reference], *, disputes: bool = False) -> None:
    signals = {signal.id: signal for signal in chosen_signals(SignalChoice(ids=["all"]))}
    rows = []
    for item in items:
        question, boundary, evidence = _asked(item, signals.get(item.signal))
        texts = [*([_answers(item)] if disputes else []), f"{question}\n\n{_HOW}", boundary]
        overflow = "".join(f"\n\n{text}" for text in texts if len(text) > _LONGEST_CELL)
        texts = [t if len(t) <= _LONGEST_CELL else "See the end of the evidence." for t in texts]
        rows.append(
            [ID_PREFIX + item.id, *[""] * len(_TO_FILL), *texts, *_pages(evidence + overflow)]
        )
    header = ["id", *_TO_FILL, *[DISPUTE_COLUMN] * disputes, "question", "boundary", "evidence"]
    width = max(map(len, [header, *rows]))
    header += [f"evidence {page + 2}" for page in range(width - len(header))]
    table = [
        [_NOT_IN_XML.sub("\ufffd", text) for text in row] + [""] * (width - len(row))
        for row in (header, *rows)
    ]
    with replacing(path) as file:
        if path.suffix.lower() == ".xlsx":
            file.buffer.write(_workbook(table))
        else:
            file.write("\ufeff")  # Or Excel reads it in the system's code page.
            csv.writer(file).writerows(map(cell, row) for row in table)


def _asked(item: Reference, signal: Signal | None) -> tuple[str, str, str]:
    """Return an item's question, boundary and evidence."""
    if not item.signal:
        return (
            f"Does this criterion hold at the end?\n\n{item.criterion.description}",
            f"Pass: it holds.\nFail: it does not.\n\nWhat the user wanted:\n{item.goal}",
            transcript(item.trajectory, EVERYTHING - {"tools", "reasoning"}),
        )
    if not (text := item.definition_json or (signal and signal.definition_json)):
        fault = signal.description if signal else f"See the definition of {item.signal}."
        return (
            f"{item.signal}: Is the conversation free of this fault?\n\n{fault}",
            "Pass: the fault is not there.\nFail: it is.",
            transcript(item.trajectory, EVERYTHING),
        )
    definition = parse_definition(text)
    rate = definition.passing_rate
    lines = [
        f"Look at: {definition.units_are}",
        f"The item passes if {f'at least {rate:.0%}' if rate else 'all'} of them do.",
    ]
    for heading, cases in (
        ("Pass", definition.passes),
        ("Fail", definition.fails),
        ("Do not count", definition.exemptions),
    ):
        lines += [f"{heading}:", *(f"• {case}" for case in cases)] if cases else []
    return (
        f"{item.signal}: {definition.question}",
        "\n".join(lines),
        transcript(item.trajectory, definition.evidence),
    )


def _answers(item: Reference) -> str:
    """List the votes without names, so that the expert weighs the reasons."""
    lines = []
    for label, fails in votes_on(item):
        answer = {True: "fail", False: "pass", None: "no answer"}[fails]
        places = (f"step {fault.step} {fault.quote}".strip() for fault in label.faults)
        lines.append("; ".join(filter(None, (answer, *places, label.note))))
    return "\n".join(f"• {line}" for line in sorted(lines))


def _pages(text: str) -> Iterator[str]:
    page, height = "", 0
    for piece in _PIECE.findall(text):
        lines = math.ceil(max(cell_len(piece), len(piece)) / _PAGE_WIDTH)
        if page and height + lines > _PAGE_LINES:
            yield page
            page, height = "", 0
        page, height = page + piece, height + lines
    yield page


def _workbook(table: list[list[str]]) -> bytes:
    from openpyxl import Workbook
    from openpyxl.styles import Alignment, Font
    from openpyxl.utils import get_column_letter
    from openpyxl.worksheet.datavalidation import DataValidation

    book = Workbook()
    sheet = book.worksheets[0]
    sheet.title, sheet.freeze_panes = "labels", "C2"
    wrapped, fonts = Alignment(wrap_text=True, vertical="top"), (Font(size=9), Font(bold=True))
    for number, row in enumerate(table, start=1):
        sheet.row_dimensions[number].height = _TALLEST_ROW if number > 1 else None
        for column, text in enumerate(row, start=1):
            place = sheet.cell(number, column, text or None)
            place.alignment, place.font, place.number_format = wrapped, fonts[number == 1], "@"
            if text:
                place.data_type = "s"  # Never a formula.
    for column, name in enumerate(table[0], start=1):
        width = _PAGE_WIDTH if name.startswith("evidence") else _WIDTHS.get(name, 16)
        sheet.column_dimensions[get_column_letter(column)].width = width
    choices = DataValidation(type="list", formula1='"pass,fail,n.a.,unsure"', allow_blank=True)
    choices.add(f"B2:B{len(table)}")
    sheet.add_data_validation(choices)
    book.save(data := BytesIO())
    return data.getvalue()
