import csv
import gzip
import io
import json
import os
import zipfile

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from openpyxl import Workbook, load_workbook

from judge_service.labels.gold import completed, read_gold_labels, write_gold_labels
from judge_service.labels.sheets import tables
from judge_service.labels.sheets.writing import write_sheet
from judge_service.signals.llm.definition import built_in_files
from judge_service.signals.llm.evidence import transcript
from judge_service.signals.llm.examples import Line, trajectory_of
from tests.support import logs
from tests.support.processes import MODELS
from tests.support.shared import SHARED, needs_shared
from vitascope.v1.reference_pb2 import ORIGIN_MODEL, ORIGIN_PERSON, Reference

FILE = "s.references.jsonl"


def item(reply, group="g"):
    trajectory = trajectory_of([Line(user="几点开门？"), Line(agent=reply)], 0)
    return completed(Reference(signal="typos", group=group, trajectory=trajectory))


ITEMS = [item(f"我们{hour}点开门。\nWe opne at {hour}.", str(hour)) for hour in (7, 8, 9)]
A, B, C = (f"item-{one.id}" for one in ITEMS)


def rows_of(path):
    csv.field_size_limit(2**30)
    with path.open(encoding="utf-8-sig", newline="") as file:
        return [*csv.DictReader(file)]


def as_text(rows, **dialect):
    csv.writer(text := io.StringIO(), **dialect).writerows(rows)
    return text.getvalue()


def as_workbook(rows):
    book = Workbook()
    book.active.append(["Read this first"])
    sheet = book.create_sheet()
    for row in rows:
        sheet.append(row)
    book.save(data := io.BytesIO())
    return data.getvalue()


def save(path, rows):
    path.parent.mkdir(exist_ok=True)
    path.write_text(as_text(rows), encoding="utf-8", newline="")
    return path


def fill(source, target, answer):
    rows = [row | answer(row) for row in rows_of(source)]
    return save(target, [rows[0], *(row.values() for row in rows)])


@pytest.fixture
def sample(tmp_path):
    write_gold_labels(tmp_path / FILE, ITEMS)
    write_sheet(tmp_path / "s.csv", ITEMS)
    return lambda: read_gold_labels([tmp_path / FILE])


@pytest.fixture
def sheet(tmp_path):
    def labelled(name, *labels):
        return save(tmp_path / name, [("id", "label"), *zip((A, B, C), labels, strict=False)])

    return labelled


@pytest.mark.slow
def test_from_a_run_to_settled_references(cli, tmp_path):
    chats = [logs.chat(f"c{n}", f"Where is order 7? Question {n}") for n in range(12)]
    for chat in chats[:2]:
        chat["messages"][-1]["content"] = "<think>Hm.</think> It has shipped."
    cli("import", logs.write(tmp_path, "logs.jsonl", *chats), "--name", "logs")
    (leak,) = {f["signal"] for f in cli.trials("logs")[0]["findings"]}
    export = "labels", "export", "logs", "--signals", leak, "--size", 4, "-o", "s.csv"
    strata = cli.json(*export)["signals"][0]["strata"]
    assert (strata["passing"], strata["failing"]) == ({"drawn": 2, "of": 10}, {"drawn": 2, "of": 2})
    blank = tmp_path / "s.csv"
    told = {
        tuple(v for k, v in row.items() if k not in ("id", "evidence")) for row in rows_of(blank)
    }
    assert len(told) == 1 and blank.read_bytes().startswith(b"\xef\xbb\xbf")
    assert "holds another sample" in cli(*export, "--size", 2, status=2).stderr

    for name in ("a", "b"):
        fill(blank, tmp_path / f"{name}.csv", lambda r: {"label": "PF"["<think>" in r["evidence"]]})
    assert "for want of 3 labellers: 4 items" in cli("labels", "import", "a.csv", "b.csv").stdout
    fill(blank, blank, lambda _: {"label": "pass", "note": "Reads well."})
    assert "not a blank sheet" in cli(*export, status=2).stderr
    assert "holds labels" in cli(*export, "-o", "s.xlsx", status=2).stderr
    result = cli.json("labels", "import", "s.csv")
    (row,) = result["signals"]
    assert (row["settled"], row["disputed"], row["alpha"]) == (2, 2, pytest.approx(1 - 22 / 32))

    disputes = tmp_path / result["disputes"]
    assert all("Reads well." in row["dispute"] for row in rows_of(disputes))
    written = fill(disputes, disputes, lambda _: {"label": "fail"}).read_bytes()
    assert cli.json("labels", "import", "a.csv")["disputes"] == "s.disputes-2.csv"
    assert disputes.read_bytes() == written
    assert "--expert" in cli("labels", "import", disputes, status=2).stderr
    assert cli.json("labels", "import", "--expert", disputes)["disputes"] is None
    settled = [(r.fails, r.weight, r.origin) for r in read_gold_labels([tmp_path / FILE])]
    assert sorted(settled) == [(False, 5, ORIGIN_PERSON)] * 2 + [(True, 1, ORIGIN_PERSON)] * 2

    plant = "labels", "plant", "logs", "--signals", "privacy", "-o"
    assert cli.json(*plant, "planted.jsonl")["signals"][0]["pairs"] == 10
    assert "more than injected" in cli(*plant, FILE, status=2).stderr
    assert "not gold labels" in cli(*plant, "a.csv", status=2).stderr
    assert "for safety" in cli(*plant, "x.jsonl", "--signals", "safety", status=2).stderr


def test_criteria_and_a_signal_of_ones_own_reach_the_expert(cli, stub, tmp_path):
    stub.write_config(tmp_path / "models.yaml")
    cli("run", "tasks.json", *MODELS, "--name", "a")
    own = built_in_files()["typos"].read_text("utf-8").replace("id: typos", "id: slips")
    (tmp_path / "own.yaml").write_text(own.replace("misspellings", "howlers"), "utf-8")
    cli("labels", "export", "a", "--rubric", "--signals", "own.yaml", "-o", "s.csv")
    for name, label in zip("abc", "ppf", strict=True):
        fill(tmp_path / "s.csv", tmp_path / f"{name}.csv", lambda _, label=label: {"label": label})
    cli("labels", "import", "a.csv", "b.csv", "c.csv")
    references = read_gold_labels([tmp_path / FILE])
    assert {r.signal for r in references} == {"", "slips"}
    for reference, row in zip(references, rows_of(tmp_path / "s.disputes.csv"), strict=True):
        assert (reference.criterion.description or "howlers") in row["question"]
        assert reference.signal or (reference.goal and reference.goal in row["boundary"])


@pytest.mark.parametrize(
    "saved",
    [
        lambda rows: as_text(rows, delimiter=";").encode("gbk"),
        lambda rows: as_text([row[:2] for row in rows]).encode("utf-8-sig"),
        lambda rows: as_text(rows, delimiter="\t").encode("gbk"),
        lambda rows: ("sep=;\r\n" + as_text(rows, delimiter=";")).encode("utf-8-sig"),
        lambda rows: gzip.compress(as_text(rows, lineterminator="\n").encode()),
        lambda rows: as_text([["Week 1"], [], *rows[:2], ["", ""], *rows[2:], []]).encode(),
        lambda rows: as_text(["extra", *row[::-1]] for row in rows[::-1]).encode(),
        lambda rows: as_text([[f" {h.upper()}" for h in rows[0]], *rows[1:]]).encode(),
        lambda rows: ("ï»¿" + as_text(rows)).encode(),
        as_workbook,
    ],
)
def test_sheets_as_people_save_them(cli, sample, tmp_path, saved):
    labels = iter(["不通过", "Pass ", "N/A"])
    rows = [row | {"label": next(labels)} for row in rows_of(tmp_path / "s.csv")]
    cells = [[text.replace("•", "") for text in row.values()] for row in rows]  # Not in GBK.
    (tmp_path / "a").write_bytes(saved([[*rows[0]], *cells]))
    is_gbk = "不通过".encode("gbk") in (tmp_path / "a").read_bytes()
    cli("labels", "import", "a", *["--encoding", "gbk"] * is_gbk)
    answers = [([x.fails for x in r.labels], [x.note for x in r.abstentions]) for r in sample()]
    assert answers == [([True], []), ([False], []), ([], ["n.a."])]


@pytest.mark.parametrize(
    ("content", "message"),
    [
        (f"id,label\n{A},pass\n{B},yes", "b.csv, row 3: 'yes' could mean either"),
        (f"id,label\n{A},good", "b.csv, row 2: 'good' is not a label"),
        ("id,label\nitem-12,pass", "row 2: s.references.jsonl has no item '12'"),
        ("id,label\n,pass", "row 2: it has the label 'pass' and no id"),
        (f"id,label\n{A},pass\n{A},fail", "also answers this item in b.csv, row 2"),
        (f"id,label,label\n{A},pass,fail", "two columns headed 'label'"),
        (f"id,label,labeller\n{A},p,x\n{B},p,y\n{C},p,", "row 4: the sheet has several labellers"),
        (f'id,label,note\n{A},p,"so\n{B},f,', "row 2: a quoted cell is broken"),
        (f"id,verdict\n{A},pass", "has no row that heads"),
        ("PK\x03\x04 cut short", "cannot be read as a workbook"),
    ],
)
def test_a_bad_sheet_is_named_and_changes_nothing(cli, sample, sheet, tmp_path, content, message):
    (tmp_path / "b.csv").write_text(content)
    assert message in cli("labels", "import", sheet("a.csv", "p"), "b.csv", status=2).stderr
    assert sample() == ITEMS


def test_a_workbook_that_unpacks_too_far_is_refused(cli, tmp_path, monkeypatch):
    monkeypatch.setattr(tables, "_MAX_BYTES", 2**20)
    with zipfile.ZipFile(tmp_path / "a.xlsx", "w", zipfile.ZIP_DEFLATED) as archive:
        archive.writestr("xl/sharedStrings.xml", " " * 2**21)
    assert "limit of 1 MiB" in cli("labels", "import", "a.xlsx", status=2).stderr


def test_evidence_that_looks_like_a_header_does_not_choose_the_delimiter(cli, sample, tmp_path):
    rows = [("id", "label", "evidence"), (A, "f", "> Each has a name, id, label and price.")]
    (tmp_path / "a.csv").write_text(as_text(rows, delimiter=";"))
    cli("labels", "import", "a.csv")
    assert [x.fails for x in sample()[0].labels] == [True]


@pytest.mark.parametrize(
    "heading", ["Label (pass/fail)", "label: P, F or n.a.", "标签（通过/不通过）"]
)
def test_a_reminder_in_the_heading_is_not_a_labeller(cli, sample, tmp_path, heading):
    for name in "ab":
        cli("labels", "import", save(tmp_path / f"{name}.csv", [("id", heading), (A, "f")]))
    assert [x.labeller for x in sample()[0].labels] == ["a", "b"]


@pytest.mark.parametrize("heading", ["Notes (optional)", "note bo"])
def test_a_note_that_belongs_to_no_labeller_is_not_dropped_silently(cli, sample, tmp_path, heading):
    def imported(heading):
        rows = [("id", "label ann", heading), (A, "f", "too late")]
        return cli("labels", "import", save(tmp_path / "a.csv", rows)).stderr

    assert f"{heading!r} was not read" in imported(heading)
    assert "not read" not in imported("note")
    assert [x.note for x in sample()[0].labels] == ["too late"]


def test_a_row_of_a_workbook_with_several_sheets_is_named_with_its_tab(cli, sample, tmp_path):
    book = Workbook()
    for name, label in (("first", "p"), ("second", "f")):
        tab = book.create_sheet(name)
        tab.append(["id", "label"])
        tab.append([A, label])
    book.save(tmp_path / "a.xlsx")
    said = cli("labels", "import", "a.xlsx", status=2).stderr
    assert "tab 'second', row 2: 'a' also answers this item in a.xlsx, tab 'first', row 2" in said


def test_a_name_in_the_labeller_column_signs_a_lone_column_of_labels(cli, sample, tmp_path):
    for name in "ab":
        rows = [("id", "My label", "labeller"), (A, "f", name)]
        cli("labels", "import", save(tmp_path / f"{name}.csv", rows))
    assert [x.labeller for x in sample()[0].labels] == ["a", "b"]


def test_labellers_in_columns(cli, sample, tmp_path):
    header = "id", "Label (a)", "label_b", "c's label", "note b", "d"
    save(tmp_path / "all.csv", [header, (A, *"fff", "Sure.", "p"), (B, "p", "p", "?", "", "p")])
    done = cli("labels", "import", "all.csv")
    assert "the column 'd' was not read" in done.stderr and "In dispute: 1 item" in done.stdout
    first = sample()[0]
    assert first.fails
    assert [(x.labeller, x.note) for x in first.labels] == [("a", ""), ("b", "Sure."), ("c", "")]


def test_importing_again_replaces_only_that_labellers_answers(cli, sample, sheet):
    cli("labels", "import", *(sheet(f"{name}.csv", *"ppp") for name in "abc"))
    before = sample()
    assert "Changed 1 earlier answer" in cli("labels", "import", sheet("b.csv", "f", "")).stderr
    first, *rest = sample()
    assert rest == before[1:] and not first.HasField("fails")
    assert {x.labeller: x.fails for x in first.labels} == {"a": False, "b": True, "c": False}


def test_two_files_of_one_name_are_not_one_labeller(cli, sample, sheet, tmp_path):
    one, other = sheet("one/s.csv", "p"), sheet("other/s.csv", "", "f")
    assert "is also that of one/s.csv" in cli("labels", "import", one, other, status=2).stderr
    cli("labels", "import", one)
    assert "is also that of one/s.csv" in cli("labels", "import", other, status=2).stderr
    save(other, [("id", "label", "labeller"), (A, "f", "b"), (B, "f", "")])
    cli("labels", "import", other)
    assert [[x.labeller for x in r.labels] for r in sample()] == [["s", "b"], ["b"], []]


def test_file_names_in_another_encoding_stay_apart(cli, sample, sheet):
    try:
        sheets = [sheet(os.fsdecode(name.encode("gbk")), "p") for name in ("甲.csv", "乙.csv")]
    except OSError:
        pytest.skip("this file system takes only Unicode names")
    cli("labels", "import", *sheets)
    assert len(sample()[0].labels) == 2


def test_a_models_sheet_never_becomes_a_persons(cli, sample, sheet):
    cli("labels", "import", "--by-model", sheet("m.csv", "f"))
    assert "known as a model" in cli("labels", "import", "m.csv", status=2).stderr
    assert "known as a model" in cli("labels", "import", "--expert", "m.csv", status=2).stderr
    cli("labels", "import", sheet("a.csv", "f"), sheet("b.csv", "f"))
    assert (sample()[0].fails, sample()[0].origin) == (True, ORIGIN_MODEL)


def test_the_references_must_be_named_if_two_files_have_the_items(cli, sample, sheet, tmp_path):
    write_gold_labels(tmp_path / "t.references.jsonl", ITEMS)
    assert "--references" in cli("labels", "import", sheet("a.csv", "f"), status=2).stderr
    cli("labels", "import", "a.csv", "--references", FILE)
    assert sample()[0].labels


def test_a_fault_is_placed_or_else_kept_as_a_note(cli, sample, tmp_path):
    rows = [(A, "f", "", "开门。\n> We opne"), (B, "f", "1.0", "“opne”"), (C, "f", "7", "opne")]
    done = cli(
        "labels", "import", save(tmp_path / "a.csv", [("id", "label", "step", "quote"), *rows])
    )
    assert "row 4: there is no step '7'" in done.stderr
    found = [([(f.step, f.quote) for f in r.labels[0].faults], r.labels[0].note) for r in sample()]
    assert found == [([(1, "开门。\nWe opne")], ""), ([(1, "opne")], ""), ([], "step 7; opne")]


@settings(max_examples=10, derandomize=True, deadline=None)
@given(
    st.text('=@-a,"\n开😀', min_size=1, max_size=6).filter(str.strip), st.sampled_from([1, 9000])
)
def test_long_evidence_is_whole_and_never_a_formula(tmp_path_factory, words, times):
    folder, long = tmp_path_factory.mktemp("sheets"), item("=" * 4000 + words * times)
    write_sheet(folder / "s.csv", [long])
    write_sheet(folder / "s.xlsx", [long])
    texts = [*rows_of(folder / "s.csv")[0].values()][8:]
    cells = load_workbook(folder / "s.xlsx").active[2][8:]
    assert not any(text.startswith(("=", "@", "-")) for text in texts)
    assert {cell.data_type for cell in cells} == {"s"}
    assert max(len(text.encode("utf-16-le")) // 2 for text in texts) <= 32_767
    whole = transcript(long.trajectory, ["user", "replies"])
    assert "".join(t.removeprefix("'") for t in texts) == "".join(c.value for c in cells) == whole


@needs_shared
def test_peoples_labels_come_back_through_a_sheet(cli, tmp_path):
    with gzip.open(SHARED / "reference/ragtruth-data2txt/ragtruth_data2txt.jsonl.gz") as file:
        records = [json.loads(next(file)) for _ in range(8)]
    known = {r.id: r for r in read_gold_labels([logs.write(tmp_path, "known.jsonl", *records)])}
    blank = [
        completed(Reference(signal=r.signal, group=r.group, trajectory=r.trajectory))
        for r in known.values()
    ]
    write_gold_labels(tmp_path / FILE, blank)
    write_sheet(tmp_path / "s.xlsx", blank)
    book = load_workbook(tmp_path / "s.xlsx")
    for id_, label, _, quote, _, labeller, *_ in book.active.iter_rows(min_row=2):
        (answer,) = known[id_.value.removeprefix("item-")].labels
        label.value, labeller.value = "fail" if answer.fails else "pass", answer.labeller
        quote.value = answer.faults[0].quote if answer.faults else None
    book.save(tmp_path / "s.xlsx")
    cli("labels", "import", "--expert", "s.xlsx")

    def essence(reference):
        faults = [(fault.step, fault.quote) for fault in reference.labels[0].faults[:1]]
        return reference.id, reference.fails, reference.origin, reference.split, faults

    assert [*map(essence, read_gold_labels([tmp_path / FILE]))] == [*map(essence, known.values())]
    assert {reference.fails for reference in known.values()} == {True, False}
