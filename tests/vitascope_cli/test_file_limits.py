"""The limits in docs/reference/limits.md, at their real size, under caps on memory and CPU time."""

import gzip
import io
import sys
import zipfile

import pytest
from openpyxl import Workbook

from tests.support.processes import Cli

pytestmark = [pytest.mark.slow, pytest.mark.skipif(sys.platform != "linux", reason="needs rlimits")]
MIB = 2**20
CAPPED = f"""
import resource
resource.setrlimit(resource.RLIMIT_AS, ({512 * MIB},) * 2)
resource.setrlimit(resource.RLIMIT_CPU, (20, 20))
from vitascope_cli.main import main
main()
"""
TASKS, LOG, SHEET = ("tasks", "list"), ("import", "--name", "r"), ("labels", "import")
MODELS = "run", "--agent-llm", "m", "--models"
SIGNAL = "diagnose", "r", "--signals"
REFERENCES = "calibrate", "--evaluator-llm", "a/b"


def packed(unit, mebibytes):
    return gzip.compress(unit * (MIB // len(unit))) * mebibytes


def doubling(first, rest):
    lines = [f"a{n + 1}: &a{n + 1} {rest.replace('*', f'*a{n}')}" for n in range(30)]
    return "\n".join([f"a0: &a0 {first}", *lines])


def workbook(rows, padding=0):
    """Of these rows, in XML. Shared string 0 is a mebibyte long."""
    Workbook().save(blank := io.BytesIO())
    spreadsheet = 'xmlns="http://schemas.openxmlformats.org/spreadsheetml/2006/main"'
    strings = (
        '<Override PartName="/xl/sharedStrings.xml" ContentType="application/'
        'vnd.openxmlformats-officedocument.spreadsheetml.sharedStrings+xml"/></Types>'
    )
    with zipfile.ZipFile(blank) as source:
        parts = {name: source.read(name).decode() for name in source.namelist()}
    parts["[Content_Types].xml"] = parts["[Content_Types].xml"].replace("</Types>", strings)
    parts["xl/sharedStrings.xml"] = f"<sst {spreadsheet}><si><t>{'x' * MIB}</t></si></sst>"
    del parts["xl/worksheets/sheet1.xml"]
    with zipfile.ZipFile(data := io.BytesIO(), "w", zipfile.ZIP_DEFLATED, compresslevel=1) as book:
        for name, text in parts.items():
            book.writestr(name, text)
        with book.open("xl/worksheets/sheet1.xml", "w") as sheet:
            sheet.write(f"<worksheet {spreadsheet}><sheetData>{rows}</sheetData>".encode())
            sheet.writelines([b" " * MIB] * padding + [b"</worksheet>"])
    return data.getvalue()


BOMBS = {
    "packed.json.gz": (TASKS, lambda: packed(b" ", 4096), "limit of 512 MiB"),
    "lists.json.gz": (TASKS, lambda: gzip.compress(b"[") + packed(b"[],", 90), "20,000,000"),
    "deep.json": (TASKS, lambda: "[" * MIB, "64 levels"),
    "deep.yaml": (TASKS, lambda: "[" * MIB, "64 levels"),
    "packed.yaml.gz": (MODELS, lambda: packed(b"#", 4096), "limit of 4 MiB"),
    "aliases.yaml": (MODELS, lambda: doubling("[]", "[*, *]"), "1,000,000 values"),
    "merges.yaml": (SIGNAL, lambda: doubling("{a: 1}", "{<<: [*, *]}"), "1,000,000 values"),
    "text.yaml": (TASKS, lambda: f"[&a {'x' * MIB}{', *a' * 100_000}]", "32 MiB of text"),
    "circle.yaml": (TASKS, lambda: f"&a [{'*a, ' * 900_000}]", "64 levels"),
    "places.yaml": (TASKS, lambda: f"? {'x' * MIB}\n: [{'1, ' * 5000}]", "unknown key"),
    "text.json.gz": (LOG, lambda: gzip.compress(b'{"id": "') + packed(b"x", 500), "of 64 MiB"),
    "blank.json.gz": (LOG, lambda: packed(b"\n", 4096), "300 times its size"),
    "deep.jsonl": (LOG, lambda: '{"messages": ' * 100_000, "64 levels"),
    "known.jsonl.gz": (REFERENCES, lambda: packed(b"\n", 4096), "limit of 512 MiB"),
    "packed.csv.gz": (SHEET, lambda: packed(b"x", 4096), "limit of 256 MiB"),
    "commas.csv.gz": (SHEET, lambda: packed(b",", 100), "5,000,000 cells"),
    "padded.xlsx": (SHEET, lambda: workbook("", padding=256), "limit of 256 MiB"),
    "wide.xlsx": (SHEET, lambda: workbook('<row><c r="XFD1"/></row>' * 9000), "5,000,000 cells"),
    "shared.xlsx": (SHEET, lambda: workbook('<row><c t="s"><v>0</v></c></row>' * 9000), "256 MiB"),
}


@pytest.mark.parametrize("name", BOMBS)
def test_a_small_file_that_stands_for_a_huge_one_is_refused(tmp_path, name):
    command, content, problem = BOMBS[name]
    data = content()
    (tmp_path / name).write_bytes(data if isinstance(data, bytes) else data.encode())
    cli = Cli(tmp_path, (sys.executable, "-c", CAPPED))
    # Or the address space that libraries reserve would grow with the machine's cores.
    cli.env |= {"OPENBLAS_NUM_THREADS": "1", "MALLOC_ARENA_MAX": "1"}
    error = cli(*command, name, status=2).stderr
    assert name in error and problem in error and len(error) < 2000
