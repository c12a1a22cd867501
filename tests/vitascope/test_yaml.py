"""What YAML readers are known to get wrong is read as it was meant, or refused."""

import json

import pytest

from judge_service.signals.llm.definition import built_in_files, read_definition
from vitascope._core.errors import InputError
from vitascope._io.documents import read_yaml
from vitascope._llm import ModelCatalog
from vitascope._tasks import load_tasks
from vitascope.v1.trajectory_pb2 import ToolCall
from world_service.registry import Registry
from world_service.session import Session

TASK = """
task_id: WORD
domain: dining
initial_state:
  current_time: 2026-08-12 15:00
  restaurants:
    WORD: {name: WORD, area: Quay, price_per_person: 19.90}
events: [{tool: list_bookings, set: {user_id: WORD}}]
user_request: WORD
rubric: [{description: Said, check: {told: WORD}}]
"""


@pytest.fixture
def saved(tmp_path):
    def save(text):
        (tmp_path / "a.yaml").write_text(text, encoding="utf-8")
        return tmp_path / "a.yaml"

    return save


@pytest.mark.parametrize(
    "word", ["no", "18:30", "2026-08-12", "007", "0x1F", "1_000", "1e3", "1.10", "-0", "1e-3"]
)
def test_text_reaches_the_judge_and_the_world_as_it_was_written(saved, word):
    (task,) = load_tasks([saved(TASK.replace("WORD", word))])
    assert (task.key.id, task.user.opening) == (word, word)
    assert json.loads(task.criteria.rubric[0].checks_json[0]) == {"told": [word]}
    session = Session(Registry().toolset(task.world), task.world)
    session.call(ToolCall(tool="list_bookings"))
    state = json.loads(session.snapshot())
    assert (state["restaurants"][word]["name"], state["user_id"]) == (word, word)
    assert state["restaurants"][word]["price_per_person"] == 19.9


def test_keys_that_differ_stay_apart(saved):
    keys = ["1", "1.0", "1.1", "1.10", "true", "null", "~"]
    assert list(read_yaml(saved("".join(f"{key}: x\n" for key in keys)))) == keys


def test_a_mappings_own_keys_go_before_merged_ones_and_the_first_merged_before_the_rest(saved):
    text = "a: &a {x: 1, y: 1}\nb: &b {y: 2, z: 2}\nc: {x: 3, <<: [*a, *b]}"
    assert read_yaml(saved(text))["c"] == {"x": 3, "y": 1, "z": 2}


@pytest.mark.parametrize("read", [lambda path: load_tasks([path]), ModelCatalog, read_definition])
@pytest.mark.parametrize(
    ("line", "problem"),
    [
        ("a: 2", "'a' appears twice"),
        ("b: {<<: {x: 1}, <<: {x: 2}}", "'<<' appears twice"),
        ("b: {<<: text}", "expected a mapping"),
        ("\xa0\xa0b: 2", "no-break"),
        ("b:\xa0text: 2", "no-break"),
        ("\tb: 2", "indent with spaces"),
        ("b: 订单 Order #12 please", "# starts a comment"),
        ("b: #12", "# starts a comment"),
        ("b: {address: 1 Quay Street, London}", "comma needs quotes"),
        ("b: Note: this", "needs quotes"),
        ("b: *starred", "needs quotes"),
        ("b: ! now", "needs quotes"),
        ("b: !!bool maybe", "tags are not read"),
        ("b: !!set {x: ~}", "tags are not read"),
        ("b: 1.0e999", "too large"),
        ("[b]: 2", "plain text"),
        ("---\nb: 2", "one document"),
    ],
)
def test_what_would_be_misread_is_refused_with_its_line(saved, read, line, problem):
    with pytest.raises(InputError, match=rf"a.yaml:2:.*{problem}"):
        read(saved(f"a: 1\n{line}"))


def test_comments_and_quoted_text_are_left_alone(saved):
    text = "a: x # 1\nb: 'Order #12'\nc: 2 #1 before\nd: {e: '', f: 'x, y'}\ng: !!str 1"
    expected = {"a": "x", "b": "Order #12", "c": 2, "d": {"e": "", "f": "x, y"}, "g": "1"}
    assert read_yaml(saved(text)) == expected


def test_a_no_in_a_models_file_is_never_sent_as_text_that_a_server_takes_for_true(saved):
    with pytest.raises(InputError, match=r"a.yaml:3: .*true or false"):
        ModelCatalog(saved("models:\n- name: m\n  chat_template_kwargs: {enable_thinking: no}"))
    text = "models: [{name: m, stop: 'no', min_p: 1e-3, headers: {V: 1.10, Debug: true}}]"
    entry = ModelCatalog(saved(text)).entry("m")
    assert json.dumps(entry.parameters) == '{"stop": "no", "min_p": 0.001}'
    assert entry.headers == {"V": "1.10", "Debug": "true"}


def test_a_yes_in_a_solution_is_not_taken_for_false(saved):
    text = TASK + "solution: [{cancel_booking: {booking_id: x}, refused: yes}]"
    with pytest.raises(InputError, match=r"solution\[0\].refused: expected true or false"):
        load_tasks([saved(text)])


def test_a_signals_example_may_say_no_or_a_time(saved):
    text = built_in_files()["typos"].read_text(encoding="utf-8")
    text = text.replace("Where do I pick up the donuts?", "no")
    definition = read_definition(saved(text.replace("Will I get something in writing?", "18:30")))
    assert [example.conversation[0].user for example in definition.examples[:2]] == ["no", "18:30"]
