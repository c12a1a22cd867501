"""Chat logs, and files as people save them."""

import gzip
import json

import pytest

from tests.support.logs import OUTLINE, as_planned, call, calls, chat, outline, result, says, write
from vitascope._core.errors import InputError
from vitascope._formats.common import document, layouts, records
from vitascope._formats.reading import read_logs
from vitascope.v1 import trajectory_pb2 as pb

ASKED, REPLY = says("user", "Where is order 7?"), says("assistant", "It has shipped.")
ARGUMENTS = '{"order_id": "7"}'


def trial_of(tmp_path, messages, **more):
    imported = read_logs([write(tmp_path, "log.jsonl", {"messages": messages, **more})])
    assert not imported.problems
    (trial,) = imported.submission.imported
    return trial


def test_a_conversation_keeps_what_its_log_says_and_no_more(tmp_path):
    submission = read_logs([write(tmp_path, "log.jsonl", chat())]).submission
    (task,), (trial,) = submission.tasks, submission.imported
    setting = trial.trajectory.setting
    assert (task.key.id, task.HasField("world"), outline(trial)) == ("c1", False, OUTLINE)
    assert (trial.verdict, trial.trajectory.agent_instructions) == (
        pb.VERDICT_UNGRADED,
        "Be brief.",
    )
    assert ([tool.name for tool in setting.tools], setting.current_time) == (["get_order"], "")
    assert "order_id" in json.loads(setting.tools[0].parameters_json)["properties"]


@pytest.mark.parametrize(
    "middle",
    [
        [result("a", "shipped"), calls(call("a", order_id="7"))],
        [calls(call("a", order_id="7")), result("a", [{"type": "text", "text": "shipped"}])],
        [calls(call(None, order_id="7")), says("tool", "shipped")],
        [
            says("assistant", None, function_call={"name": "get_order", "arguments": ARGUMENTS}),
            says("function", "shipped", name="get_order"),
        ],
        [
            says(
                "assistant",
                [{"type": "tool_use", "id": "a", "name": "get_order", "input": {"order_id": "7"}}],
            ),
            says("user", [{"type": "tool_result", "tool_use_id": "a", "content": "shipped"}]),
        ],
        [
            {"type": "function_call", "call_id": "a", "name": "get_order", "arguments": ARGUMENTS},
            {"type": "function_call_output", "call_id": "a", "output": "shipped"},
        ],
    ],
)
def test_each_spelling_of_a_call_gives_the_same_steps(tmp_path, middle):
    assert outline(trial_of(tmp_path, [ASKED, *middle, REPLY])) == OUTLINE


def test_results_find_their_calls_out_of_order_under_reused_ids_or_never(tmp_path):
    messages = [
        ASKED,
        calls(call("a", n=1), call("b", n=2), call("c", n=3), content="One moment."),
        result("b", "two", is_error=True),
        result("a", "one"),
        calls(call("c", n=4)),
        result("c", [{"type": "flight", "n": 4}]),
    ]
    _, words, *tools = trial_of(tmp_path, messages).trajectory.steps
    assert (words.text, words.undelivered) == ("One moment.", False)
    assert [(step.batch, step.text, step.outcome) for step in tools] == [
        (1, "one", pb.OUTCOME_OK),
        (1, "two", pb.OUTCOME_ERROR),
        (1, "", pb.OUTCOME_UNSPECIFIED),
        (2, '[{"type": "flight", "n": 4}]', pb.OUTCOME_OK),
    ]


def test_parts_reasoning_language_and_time(tmp_path):
    picture = {"type": "image_url", "image_url": {"url": "data:image/png;base64,AAAA"}}
    messages = [
        says("developer", "Be kind."),
        says("user", [{"type": "text", "text": "这个订单到哪里了"}, picture]),
        says("assistant", "到了", reasoning_content="查一下"),
    ]
    trajectory = trial_of(tmp_path, messages, created_at="2025/3/9 18:30").trajectory
    assert [(step.text, step.reasoning) for step in trajectory.steps] == [
        ("这个订单到哪里了\n[image_url]", ""),
        ("到了", "查一下"),
    ]
    assert trajectory.agent_instructions == "Be kind."
    assert trajectory.setting == pb.Setting(
        language=pb.LANGUAGE_CHINESE, current_time="2025-03-09T18:30:00"
    )


def test_a_partial_list_of_tools_and_an_ambiguous_date_are_left_out_with_warnings(tmp_path):
    tools = [*chat()["tools"], {"type": "function", "function": {}}]
    record = chat() | {"tools": tools, "created_at": "03/09/2025"}
    imported = read_logs([write(tmp_path, "log.jsonl", record)])
    (trial,) = imported.submission.imported
    assert trial.trajectory.setting == pb.Setting(language=pb.LANGUAGE_ENGLISH)
    assert [(w.line, w.cause.split()[1]) for w in imported.warnings] == [(1, "tools"), (1, "time")]


def test_repeated_ids_are_trials_and_no_task_is_padded(tmp_path):
    path = write(tmp_path, "day.jsonl", chat(7.0), chat(None), chat("7", "我的订单在哪里"))
    trials = as_planned(read_logs([path]).submission)
    assert [(t.task.id, t.number, t.verdict) for t in trials] == [
        ("7", 0, pb.VERDICT_UNGRADED),
        ("7", 1, pb.VERDICT_UNGRADED),
        ("day:2", 0, pb.VERDICT_UNGRADED),
    ]


@pytest.mark.parametrize(
    ("bad", "cause"),
    [
        ('{"id": "x", "messages": [', "not JSON"),
        ("{", "not JSON"),
        ("[INFO] started", "not JSON"),
        ('[{"role": "user"}, 2]', "expected a JSON object"),
        ('{"id": "x"}', "messages: Field required"),
        ('{"messages": []}', "none from the user or the assistant"),
        ('{"messages": [{"role": "usr"}]}', "messages[0].role: unknown role 'usr'"),
        (json.dumps({"messages": [ASKED, result("z", "")]}), "'z' answers no call"),
        ('{"messages": ' + "[" * 5000 + "]" * 5000 + "}", "nested deeper"),
    ],
    ids=range(9),
)
@pytest.mark.parametrize("line", [1, 2, 3])
def test_a_bad_line_is_reported_and_the_rest_are_kept(tmp_path, bad, cause, line):
    lines = [chat("a"), chat("b")]
    lines.insert(line - 1, bad)
    imported = read_logs([write(tmp_path, "log.jsonl", *lines)])
    (problem,) = imported.problems
    assert (problem.line, cause in problem.cause) == (line, True), problem
    assert [task.key.id for task in imported.submission.tasks] == ["a", "b"]


@pytest.mark.parametrize(
    "save",
    [
        lambda text: text.encode("utf-8-sig"),
        lambda text: gzip.compress(text.encode()),
        lambda text: text.replace("\n", "\r\n\r\n").encode(),
        lambda text: b"".join(line.encode("utf-8-sig") for line in text.splitlines(True)),
        lambda text: json.dumps(list(map(json.loads, text.splitlines())), indent=2).encode(),
        lambda text: "\n".join(
            json.dumps(json.loads(x), indent=2) for x in text.splitlines()
        ).encode(),
    ],
)
def test_a_file_as_it_is_really_saved_gives_the_clean_result(tmp_path, save):
    path = write(tmp_path, "log.jsonl", chat("a", "我的订单在哪里"), chat("b", "好"))

    def read():
        imported = read_logs([path])
        submission = imported.submission
        return submission.run, [*submission.tasks], [*submission.imported], imported.problems

    clean = read()
    path.write_bytes(save(path.read_text(encoding="utf-8")))
    assert read() == clean


def test_a_damaged_line_of_unicode_is_not_read_as_another_encoding(tmp_path):
    path = write(tmp_path, "log.jsonl", chat("a", "订单"), chat("b", "在哪里"), chat("c"))
    path.write_bytes(path.read_bytes().replace("在".encode(), b"\xe5\x9c"))
    imported = read_logs([path])
    assert ([p.line for p in imported.problems], len(imported.submission.tasks)) == ([2], 2)


@pytest.mark.parametrize("encoding", ["utf-8", "gbk"])
@pytest.mark.parametrize("as_array", [False, True])
def test_the_start_of_a_file_cut_within_a_character_is_kept(tmp_path, encoding, as_array):
    chats = [chat("a", "我的订单在哪里"), chat("b", "请问订单呢"), chat("c", "谢谢")]
    path = write(tmp_path, "log", *[chats] if as_array else chats)
    data = path.read_text(encoding="utf-8").encode(encoding)
    path.write_bytes(data[: data.index("谢".encode(encoding)) + 1])
    imported = read_logs([path], encoding)
    said = [outline(trial)[0] for trial in imported.submission.imported]
    assert said == ["我的订单在哪里", "请问订单呢"]
    assert imported.problems[0].cause.startswith(f"not {encoding.upper()} text")


def test_the_start_of_a_cut_archive_is_kept(tmp_path):
    path = write(tmp_path, "log.jsonl", *(chat(n, "订单") for n in range(200)))
    packed = gzip.compress(path.read_bytes())
    path.write_bytes(packed[: len(packed) // 2])
    imported = read_logs([path])
    (problem,) = imported.problems
    assert 0 < len(imported.submission.tasks) == problem.line - 1


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        (b"", "the file is empty"),
        (b'{"version": 2, "samples": [{"messages": []}]}', "not in a known format. `import` reads"),
        (b"id,text\n1,hello\n", "not in a known format .line 1: not JSON.*tau2 results"),
        (b"PK\x03\x04\x14\x00\x00\x00\x08\x00\x81\x8d\x90\xff", "not in a known format"),
        (b'{"messages": 3}', "no conversation could be read: .*:1: messages"),
    ],
)
def test_a_file_that_gives_nothing_is_refused(tmp_path, content, cause):
    (tmp_path / "log").write_bytes(content)
    with pytest.raises(InputError, match=cause):
        read_logs([tmp_path / "log"])


def test_the_limit_is_on_a_record_and_not_on_its_file(tmp_path, monkeypatch):
    monkeypatch.setattr(layouts, "MOST_RECORD_CHARACTERS", 5_000)
    monkeypatch.setattr(document, "MOST_RECORD_CHARACTERS", 5_000)
    chats = [*map(chat, range(100)), chat("long", "x" * 5_000), chat("last")]
    for content, kept in ((chats, 101), ([chats], 100), ([json.dumps(chats, indent=1)], 100)):
        imported = read_logs([write(tmp_path, "log", *content)])
        (problem,) = imported.problems
        assert len(imported.submission.imported) == kept
        assert "longer than the limit" in problem.cause


@pytest.mark.parametrize("line", [1, 2, 3])
def test_a_long_first_conversation_does_not_make_a_bad_line_cost_the_rest(tmp_path, line):
    lines = [chat("a") | {"attachment": "x" * 5_000_000}, chat("b"), chat("c")]
    lines.insert(line - 1, '{"id": "x", "messages": [')
    imported = read_logs([write(tmp_path, "log.jsonl", *lines)])
    assert [problem.line for problem in imported.problems] == [line]
    assert [task.key.id for task in imported.submission.tasks] == ["a", "b", "c"]


def test_a_file_of_little_but_bad_records_is_refused(tmp_path, monkeypatch):
    monkeypatch.setattr(records, "_MOST_BAD_RECORDS", 3)
    with pytest.raises(InputError, match=r"more than 3 records are bad, the first at .*:3: "):
        read_logs([write(tmp_path, "log.jsonl", chat("a"), chat("b"), *["{oops"] * 4)])
