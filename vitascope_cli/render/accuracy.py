"""Tables of a judge's accuracy, which `calibrate` and `distill` both print."""

from collections.abc import Iterable, Mapping, Sequence
from typing import Any

from vitascope._core.text import Json
from vitascope_cli.render.terminal import print_table

Result = Mapping[str, Any]
"""A result, or a part of one, in the form that `--json` prints."""


def print_accuracies(
    heading: Sequence[str], rows: Iterable[tuple[Sequence[str], Json, Sequence[str]]], *last: str
) -> None:
    """Print a table. Each row is given as its first cells, its scores and its last cells."""
    lines = []
    for first, measured, final in rows:
        lines.append([*first, "item", *_cells(measured), *final])
        if by_unit := measured["by_unit"]:
            lines.append([*[""] * len(first), by_unit["unit"], *_cells(by_unit)])
    headers = [*heading, "By", "Failing", "Precision", "Recall", "F1", "Flag all", *last]
    print_table(headers, lines, text_columns=len(heading) + 1)


def cost(usage: Json) -> str:
    paid = usage["cost_usd"]
    return "unknown" if paid is None else f"${paid:,.{2 if paid >= 1 else 4}f}"


def origins(found: Result) -> str:
    return ", ".join(f"{count:,} {origin}" for origin, count in found["origins"].items())


def with_interval(found: Json, name: str, form: str = ".2f") -> str:
    low, high = found[f"{name}_interval"]
    return f"{found[name]:{form}} ({low:{form}} to {high:{form}})"


def _cells(found: Json) -> list[str]:
    return [
        f"{found['found'] + found['missed']}/{found['items']}",
        *(with_interval(found, name) for name in ("precision", "recall", "f1")),
        f"{found['baseline_f1']:.2f}",
    ]
