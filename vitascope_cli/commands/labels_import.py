"""`vitascope labels import`."""

from collections.abc import Iterable
from pathlib import Path

import click

from judge_service.labels.agreement import QUORUM, status_of
from judge_service.labels.gold import read_gold_labels, write_gold_labels
from judge_service.labels.sheets.files import disputes_beside, find_gold_file
from judge_service.labels.sheets.merging import merge, refuse
from judge_service.labels.sheets.reading import Sheet, read_sheet
from judge_service.labels.sheets.summary import print_summary, summarise
from judge_service.labels.sheets.writing import write_sheet
from vitascope._core.errors import InputError
from vitascope._workflows.outputs import require_writable
from vitascope.v1.reference_pb2 import ORIGIN_MODEL, ORIGIN_PERSON
from vitascope_cli import options
from vitascope_cli.render.terminal import note, print_json, say
from vitascope_cli.render.wording import plural


@click.command("import")
@click.argument("paths", nargs=-1, metavar="[SHEET]...", type=options.FILE)
@click.option(
    "--expert",
    "expert_paths",
    multiple=True,
    type=options.FILE,
    metavar="SHEET",
    help="A sheet whose answers settle their items. May be repeated.",
)
@click.option(
    "--references",
    "file",
    type=options.FILE,
    help="The file that the labels go into.  [default: the one nearby with the sheets' items]",
)
@click.option("--by-model", is_flag=True, help="Models filled in these sheets, not people.")
@options.encoding
@options.as_json
@options.store
def command(
    paths: tuple[Path, ...],
    expert_paths: tuple[Path, ...],
    file: Path | None,
    by_model: bool,
    encoding: str,
    as_json: bool,
    store: str,
) -> None:
    """Take labelled sheets back, measure their agreement, and list the disputes."""
    if not (paths or expert_paths):
        raise InputError("name at least one sheet")
    sheets, expert_sheets = _read(paths, encoding), _read(expert_paths, encoding)
    _require_answers(every := [*sheets, *expert_sheets])
    file = file or find_gold_file(every)
    require_writable(file, store)
    gold_labels = read_gold_labels([file])
    origin = ORIGIN_MODEL if by_model else ORIGIN_PERSON
    for remark in merge(gold_labels, file, sheets, expert_sheets, origin):
        note(remark)
    write_gold_labels(file, gold_labels)

    disputes = None
    if disputed := [item for item in gold_labels if status_of(item) == "disputed"]:
        is_workbook = any(sheet.path.suffix.lower() == ".xlsx" for sheet in every)
        disputes = disputes_beside(file, ".xlsx" if is_workbook else ".csv")
        write_sheet(disputes, disputed, disputes=True)
    rows = summarise(gold_labels)
    if as_json:
        written = {"references": str(file), "disputes": disputes and str(disputes)}
        print_json(written | {"signals": rows})
    else:
        print_summary(rows)
        say(f"\nThe labels are in {file}.")
    tell = note if as_json else say
    if waiting := sum(row["waiting"] for row in rows):
        tell(
            f"Not settled, for want of {QUORUM} labellers: {plural(waiting, 'item')}. Import more "
            "sheets, or give one with --expert to take its answers as final."
        )
    if disputes:
        tell(
            f"In dispute: {plural(len(disputed), 'item')}. Have an expert fill in {disputes}, "
            f"then: vitascope labels import --expert {disputes}"
        )


def _read(paths: Iterable[Path], encoding: str) -> list[Sheet]:
    return [
        read_sheet(path, encoding) for path in {path.resolve(): path for path in paths}.values()
    ]


def _require_answers(sheets: list[Sheet]) -> None:
    blank = [sheet for sheet in sheets if not (sheet.answers or sheet.problems)]
    for sheet in blank:
        sheet.remarks.append(f"{sheet.path} has no labels.")
    if not any(sheet.answers for sheet in sheets):
        refuse([line for sheet in sheets for line in sheet.problems or sheet.remarks[::-1]])
