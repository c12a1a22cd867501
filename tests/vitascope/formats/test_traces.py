"""Traces, as the conversations that they record."""

import base64

import pytest

from tests.support.logs import (
    OUTLINE,
    TOOLS,
    gen_ai_spans,
    jaeger,
    otlp,
    outline,
    parts,
    request,
    span,
    write,
)
from vitascope._core.errors import InputError
from vitascope._formats.reading import read_logs
from vitascope.v1 import trajectory_pb2 as pb


def trial_of(tmp_path, *records):
    imported = read_logs([write(tmp_path, "traces.json", *records)])
    assert not imported.problems
    (trial,) = imported.submission.imported
    return trial


def in_base64(span):
    ids = ("traceId", "spanId", "parentSpanId")
    return span | {key: base64.b64encode(bytes.fromhex(span[key])).decode() for key in ids}


@pytest.mark.parametrize(
    "export",
    [
        lambda spans: [otlp(*spans)],
        lambda spans: [[otlp(*map(in_base64, spans))]],
        lambda spans: [{"resourceLogs": []}, *map(otlp, [*reversed(spans), spans[0]])],
        lambda spans: [{"batches": [{"instrumentationLibrarySpans": [{"spans": spans}]}]}],
        lambda spans: [{"result": otlp(*spans)}],
        lambda spans: [jaeger(*spans)],
    ],
)
def test_every_export_of_a_trace_gives_its_steps_ids_times_and_tokens(tmp_path, export):
    trial = trial_of(tmp_path, *export(gen_ai_spans(status={"code": 2})))
    trajectory = trial.trajectory
    _, tool, reply = trajectory.steps
    assert (outline(trial), tool.outcome) == (OUTLINE, pb.OUTCOME_ERROR)
    assert (trial.trace_id, trial.span_id, tool.span_id) == (f"{1:032x}", f"{1:016x}", f"{3:016x}")
    assert [s.start_time.seconds - trial.start_time.seconds for s in trajectory.steps] == [1, 3, 5]
    durations = (tool.reply_duration, tool.duration, reply.duration, trial.duration)
    assert [duration.seconds for duration in durations] == [2, 1, 4, 10]
    assert (reply.usage.output_tokens, trial.usage.agent.input_tokens) == (10, 200)
    assert (trajectory.agent_instructions, len(trajectory.setting.tools)) == ("Be brief.", 1)
    assert trajectory.setting.current_time == "2025-06-15T15:06:40+00:00"


def test_openinference_with_a_framework_and_a_client_both_instrumented(tmp_path):
    def flat(prefix, **fields):
        return {f"llm.{prefix}.message.{key}": value for key, value in fields.items()}

    function = "tool_calls.0.tool_call.function"
    calling = {f"{function}.name": "get_order", f"{function}.arguments": '{"order_id": "7"}'}
    words = {"contents.0.message_content.text": "Where is order 7?"}
    asked = {"openinference.span.kind": "LLM", "llm.token_count.prompt": 50}
    asked |= {"llm.tools.0.tool.json_schema": TOOLS[0]}
    asked |= flat("input_messages.0", role="user", **words)
    first = asked | flat("output_messages.0", role="assistant", **calling)
    second = asked | flat("input_messages.1", role="assistant", **calling)
    second |= flat("input_messages.2", role="tool", content="shipped", tool_call_id="unseen")
    second |= flat("output_messages.0", role="assistant", content="It has shipped.")
    tool = {"openinference.span.kind": "TOOL", "tool.name": "get_order", "output.value": "{...}"}
    inside_tool = request([parts("user", "Summarise")], parts("assistant", "Short"))
    spans = [span(2, 0, 3, first), span(3, 1, 2, first), span(4, 3, 6, tool), span(6, 7, 8, second)]
    trial = trial_of(tmp_path, otlp(*spans, span(5, 4, 5, inside_tool, parent=4)))
    assert (outline(trial), trial.usage.agent.input_tokens) == (OUTLINE, 200)
    assert trial.trajectory.steps[1].span_id == f"{4:016x}"


def test_an_agent_span_and_tool_spans_are_enough(tmp_path):
    agent = {"input.value": "Where is order 7?", "output.value": {"output": "It has shipped."}}
    tool = {"tool.name": "get_order", "input.value": "{'order_id': '7'}", "output.value": "shipped"}
    kind = "openinference.span.kind"
    spans = span(1, 0, 9, agent | {kind: "AGENT"}), span(2, 1, 2, tool | {kind: "TOOL"})
    trial = trial_of(tmp_path, otlp(*spans))
    assert (outline(trial), list(trial.trajectory.setting.tools)) == (OUTLINE, [])


@pytest.mark.parametrize("history", [0, 2, 4])
def test_traces_with_one_conversation_id_are_its_turns(tmp_path, history):
    said, spans = [], []
    for turn in range(1, 4):
        asked, reply = parts("user", "Yes"), parts("assistant", f"Reply {turn}")
        sent = [*said[max(len(said) - history, 0) :], asked]
        attributes = request(sent, reply, **{"gen_ai.conversation.id": "talk"})
        spans.append(span(1, turn * 10, turn * 10 + 1, attributes, trace=turn))
        said += [asked, reply]
    trial = trial_of(tmp_path, *map(otlp, spans))
    assert trial.task.id == "talk"
    assert outline(trial) == ["Yes", "Reply 1", "Yes", "Reply 2", "Yes", "Reply 3"]


def test_a_history_keeps_replies_that_repeat_earlier_ones(tmp_path):
    said = ["One tea", "Done.", "And a bun", "Done. Anything else?", "A coffee", "Done.", "Bye"]
    history = [parts(("user", "assistant")[n % 2], text) for n, text in enumerate(said)]
    trial = trial_of(tmp_path, otlp(span(1, 0, 1, request(history, parts("assistant", "Bye!")))))
    assert outline(trial) == [*said, "Bye!"]


def test_a_reply_that_a_framework_restates_is_one_step(tmp_path):
    asked, thought = parts("user", "Where is order 7?"), parts("assistant", "Let me think.")
    again = [asked, parts("assistant", "Thought: Let me think.")]
    reply = parts("assistant", "It has shipped.")
    spans = [span(1, 0, 1, request([asked], thought)), span(2, 2, 3, request(again, reply))]
    assert outline(trial_of(tmp_path, otlp(*spans)))[1:] == ["Let me think.", "It has shipped."]


def test_a_span_with_no_time_does_not_move_its_turn_to_the_start(tmp_path):
    def turn(number):
        said = [parts("user", f"Question {number}")], parts("assistant", f"Reply {number}")
        attributes = request(*said, **{"gen_ai.conversation.id": "talk"})
        return span(1, number * 10, number * 10 + 1, attributes, trace=number)

    untimed = span(2, 0, 1, {}, trace=2) | {"startTimeUnixNano": None}
    (trial,) = read_logs(
        [write(tmp_path, "t", otlp(turn(1), turn(2), untimed))]
    ).submission.imported
    assert outline(trial) == ["Question 1", "Reply 1", "Question 2", "Reply 2"]


def test_a_trace_may_be_spread_over_files(tmp_path):
    spans = gen_ai_spans()
    paths = write(tmp_path, "a", otlp(*spans[:2])), write(tmp_path, "b", otlp(*spans[2:]))
    assert list(map(outline, read_logs(paths).submission.imported)) == [OUTLINE]


def test_tools_are_not_listed_from_a_span_that_dropped_attributes(tmp_path):
    spans = [each | {"droppedAttributesCount": 3} for each in gen_ai_spans()]
    assert not trial_of(tmp_path, otlp(*spans)).trajectory.setting.tools


def test_bad_spans_and_silent_traces_are_reported_and_other_traffic_is_not(tmp_path):
    others = [
        span(5, 0, 1, {}) | {"spanId": "not an id"},
        span(1, 0, 1, {"gen_ai.operation.name": "chat"}, trace=2),
        span(1, 0, 1, {"http.method": "GET"}, trace=3),
        span(6, 0, 1, {"gen_ai.tool.name": "late"}) | {"startTimeUnixNano": None},
    ]
    imported = read_logs([write(tmp_path, "t.jsonl", otlp(*gen_ai_spans()), otlp(*others))])
    bad_id, untimed, silent = imported.problems
    assert untimed.cause == "it has no start time"
    assert list(map(outline, imported.submission.imported)) == [OUTLINE]
    assert "t.jsonl:2: resourceSpans[0].scopeSpans[0].spans[0]: spanId: expected" in str(bad_id)
    assert "CAPTURE_MESSAGE_CONTENT" in silent.cause
    with pytest.raises(InputError, match="no span has gen_ai"):
        read_logs([write(tmp_path, "http.json", otlp(others[2]))])
