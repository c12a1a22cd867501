import gzip
import json

import pytest

from tests.support import samples
from tests.support.harness import load
from tests.support.shared import TASKS, needs_shared
from vitascope._core.dates import year_first
from vitascope._core.errors import InputError
from vitascope._tasks import in_language, load_tasks, select_tasks
from vitascope.v1.trajectory_pb2 import LANGUAGE_CHINESE, LANGUAGE_ENGLISH

CHINESE = samples.task(instructions="你想点一份不辣的 KFC 鸡肉饭，送到家里。")
TEXT = json.dumps([CHINESE], ensure_ascii=False, indent=1)


def read(tmp_path, content):
    path = tmp_path / "tasks.json"
    path.write_bytes(content if isinstance(content, bytes) else content.encode())
    return load_tasks([path])


@pytest.mark.parametrize(
    "content",
    [
        TEXT.encode("utf-8-sig"),
        TEXT.replace("\n", "\r\n").encode(),
        gzip.compress(TEXT.encode(), mtime=0),
        json.dumps(CHINESE).encode(),
    ],
    ids=["bom", "crlf", "gzip", "one-task"],
)
def test_a_file_reads_the_same_however_it_was_saved(tmp_path, content):
    assert read(tmp_path, content) == read(tmp_path, TEXT)


@pytest.mark.parametrize(
    ("content", "problem"),
    [
        ("", "the file is empty"),
        ("[]", "expected a task"),
        ('[\n{"id": 1,}]', "tasks.json:2:"),
        ('[{"id": "a", "id": "b"}]', "'id' appears twice"),
        ("[NaN]", "NaN is not a JSON number"),
        ("[" * 100 + "]" * 100, "nested deeper"),
        ("[" * 100_000, "nested deeper"),
        (gzip.compress(TEXT.encode(), mtime=0)[:50], "ended before"),
        ('["lunch"]', "task at index 0"),
        ('{"simulations": []}', "results file"),
        (json.dumps([samples.task(instructions=" ")]), "task lunch: instructions"),
        (json.dumps([samples.task(), samples.task()]), "is also in"),
        (json.dumps([samples.task(message_history=[{"role": "tool"}])]), "answers no call"),
    ],
    ids=lambda value: str(value)[:20],
)
def test_a_bad_file_is_explained(tmp_path, content, problem):
    with pytest.raises(InputError, match=problem):
        read(tmp_path, content)


@pytest.mark.parametrize(
    "typed",
    [
        "2026-03-05\u00a009:30:00",
        "2026/3/5 9:30:00",
        "2026-03-05T09:30:00 ",
        "2026年3月5日 09:30:00",
    ],
)
def test_dates_in_other_spellings(typed):
    assert year_first(typed) == "2026-03-05 09:30:00"


@pytest.mark.parametrize("typed", ["03/05/2026", "5.3.26", "5 Mar 2026", "March 5, 2026"])
def test_a_date_that_ends_in_its_year_is_not_guessed(typed):
    with pytest.raises(ValueError, match="year first"):
        year_first(typed)


def test_rubrics_are_the_states_then_the_overall_ones_without_repeats():
    states = [{"state_rubrics": ["b", "a"]}, {"state_rubrics": ["a", "c"]}]
    task = load(
        samples.task(evaluation_criteria={"expected_states": states, "overall_rubrics": ["c", "d"]})
    )
    assert [(c.id, c.description) for c in task.criteria.rubric] == [
        (f"rubric_{n}", r) for n, r in enumerate("bacd")
    ]


def test_the_domain_comes_from_the_providers_when_the_label_is_odd():
    environment = {"shops": samples.task()["environment"]["shops"], "stores": {}}
    task = load(samples.task(domain="到店", environment=environment))
    assert (task.key.suite, task.world.domains) == ("instore", ["instore"])


def test_a_language_chooses_between_translations_and_overrides_the_rest():
    tasks = in_language(
        [load(CHINESE), load(samples.task()), load(CHINESE | {"id": "b"})], LANGUAGE_ENGLISH
    )
    assert [(t.key.id, t.user.goal == samples.GOAL) for t in tasks] == [
        ("lunch", True),
        ("b", False),
    ]
    assert {task.world.language for task in tasks} == {LANGUAGE_ENGLISH}


def test_ids_keep_file_order_and_a_count_overrides_them():
    tasks = [load(samples.task(name)) for name in "abc"]
    assert [task.key.id for task in select_tasks(tasks, ["c", "a"])] == ["a", "c"]
    assert [task.key.id for task in select_tasks(tasks, ["c"], 1)] == ["a"]


@needs_shared
@pytest.mark.parametrize(
    ("file", "suite", "language", "rubrics"),
    [
        ("delivery/tasks.json", "delivery", LANGUAGE_CHINESE, 735),
        ("delivery/tasks_en.json", "delivery", LANGUAGE_ENGLISH, 931),
        ("instore/tasks_en.json", "instore", LANGUAGE_ENGLISH, 2104),
    ],
)
def test_published_files(file, suite, language, rubrics):
    tasks = load_tasks([TASKS / file])
    assert {(task.key.suite, task.key.language) for task in tasks} == {(suite, language)}
    assert (len(tasks), sum(len(task.criteria.rubric) for task in tasks)) == (100, rubrics)
