"""Prints. Text from agents, users and tasks stays text: no markup and no control codes."""

import io
import json
import os
import re
import sys
from collections.abc import Iterable, Mapping, Sequence
from typing import IO, Any

from rich import box
from rich.console import Console, JustifyMethod
from rich.table import Table

_CONTROL = re.compile(r"[\x00-\x08\x0b-\x1f\x7f-\x9f\u202a-\u202e\u2066-\u2069]")
# Wide enough that a table in a log file is not folded.
_PIPE_WIDTH = 200


def _console(*, stderr: bool) -> Console:
    stream = sys.stderr if stderr else sys.stdout
    width = None if stream.isatty() else _PIPE_WIDTH
    return Console(stderr=stderr, width=width, markup=False, highlight=False, emoji=False)


out = _console(stderr=False)
err = _console(stderr=True)


def results() -> IO[str]:
    return out.file


def keep_stdout_for_results() -> None:
    """Send to stderr what a domain's code or its child processes print from now on.

    It lasts as long as the process, since such code can print until the very end.
    """
    stdout = sys.stdout
    if stdout is sys.__stdout__ is results() and isinstance(stdout, io.TextIOWrapper):
        stdout.reconfigure(line_buffering=True)
        out.file = os.fdopen(os.dup(1), "w", 1, stdout.encoding, stdout.errors)
        os.dup2(2, 1)


def plain(text: str) -> str:
    return _CONTROL.sub("\ufffd", text)


def say(text: str = "", style: str = "") -> None:
    """Print a line of the result, on stdout."""
    out.print(plain(text), style=style, soft_wrap=True)


def note(text: str) -> None:
    """Print a line about the work, on stderr."""
    err.print(plain(text), soft_wrap=True)


def section(title: str, lines: Sequence[str]) -> None:
    """Print indented lines under a title, or nothing if there are none."""
    if lines:
        say(f"\n{title}", "bold")
    for line in lines:
        say(f"  {line}")


def print_json(value: Any, *, indent: int | None = 2) -> None:
    print(json.dumps(value, ensure_ascii=False, indent=indent), file=results(), flush=True)


def print_table(
    headers: Sequence[str], rows: Iterable[Sequence[object]], *, text_columns: int = 1
) -> None:
    """Print a table. The columns after the first `text_columns` are numbers."""
    table = Table(box=box.SIMPLE_HEAD, show_edge=False, pad_edge=False)
    for position, header in enumerate(headers):
        side: JustifyMethod = "left" if position < text_columns else "right"
        table.add_column(header, justify=side, overflow="fold")
    for row in rows:
        table.add_row(*(plain(str(cell)) for cell in row))
    out.print(table)


def print_rows(rows: Sequence[Mapping[str, object]], *, text_columns: int = 1) -> None:
    """Print one or more rows as a table, whose headers are their keys."""
    print_table(list(rows[0]), (list(row.values()) for row in rows), text_columns=text_columns)
