"""Spans as other libraries and back ends write them, and spans that lost some of their content."""

import json

import pytest

from tests.support.logs import (
    OUTLINE,
    TOOLS,
    call,
    calls,
    gen_ai_spans,
    jaeger,
    otlp,
    outline,
    parts,
    request,
    result,
    says,
    span,
    write,
)
from tests.support.spans import (
    HISTORY,
    as_details,
    events_of,
    in_python,
    in_snake_case,
    logged,
    logs,
    mapping,
    observation,
    observations,
    pairs,
    per_message,
    times,
)
from vitascope._core.errors import InputError
from vitascope._formats.reading import read_logs
from vitascope.v1 import trajectory_pb2 as pb

ASKED, ANSWER = parts("user", "Where is order 7?"), parts("assistant", "It has shipped.")


def read(tmp_path, *files):
    """The one trial in files of these records, and the causes of the warnings."""
    imported = read_logs([write(tmp_path, f"{n}.json", *each) for n, each in enumerate(files)])
    assert not imported.problems
    (trial,) = imported.submission.imported
    return trial, [warning.cause for warning in imported.warnings]


def clean(tmp_path, *files):
    trial, warnings = read(tmp_path, *files)
    assert warnings == []
    return trial


def tokens(trial):
    spent = trial.usage.agent
    return spent.input_tokens, spent.cached_input_tokens, spent.output_tokens


def asks(id_, order):
    return {"type": "tool_call", "id": id_, "name": "get_order", "arguments": {"order_id": order}}


def gives(id_, text):
    return parts("tool", {"type": "tool_call_response", "id": id_, "response": text})


def runs(order, text, **more):
    return {
        "gen_ai.tool.name": "get_order",
        "gen_ai.tool.call.arguments": {"order_id": order},
        "gen_ai.tool.call.result": text,
        **more,
    }


def looked_up(order, text):
    return "get_order", {"order_id": order}, text


@pytest.mark.parametrize("result_id", ["call", "item"])
@pytest.mark.parametrize("span_id", [None, "call", "run"])
@pytest.mark.parametrize("orders", ["78", "77"])
def test_a_call_that_the_history_renames_is_one_step(tmp_path, result_id, span_id, orders):
    history, spans = [ASKED], []
    for n, order in enumerate(orders):
        reply = parts("assistant", asks(f"call{n}", order))
        spans.append(span(2 + 2 * n, 2 * n, 2 * n + 1, request(history, reply)))
        if span_id:
            ran = runs(order, f"state {n}", **{"gen_ai.tool.call.id": f"{span_id}{n}"})
            spans.append(span(3 + 2 * n, 2 * n + 1, 2 * n + 2, ran))
        history += [parts("assistant", asks(f"item{n}", order))]
        history += [gives(f"{result_id}{n}", f"state {n}")]
    trial = clean(tmp_path, [otlp(*spans, span(9, 8, 9, request(history, ANSWER)))])
    steps = [looked_up(order, f"state {n}") for n, order in enumerate(orders)]
    assert outline(trial) == [OUTLINE[0], *steps, OUTLINE[2]]


@pytest.mark.parametrize("order", ["7 8 late lost", "7 8 lost late", "7 late 8 lost"])
def test_renamed_parallel_calls_keep_their_own_results(tmp_path, order):
    items = {number: parts("assistant", asks(f"item{number}", number)) for number in "78"}
    items |= {"late": gives("item7", "late"), "lost": gives("item8", "lost")}
    first = request([ASKED], parts("assistant", asks("a", "7"), asks("b", "8")))
    second = request([ASKED, *map(items.get, order.split())], ANSWER)
    trial = clean(tmp_path, [otlp(span(2, 0, 1, first), span(3, 2, 3, second))])
    assert outline(trial)[1:] == [looked_up("7", "late"), looked_up("8", "lost"), OUTLINE[2]]


def test_the_same_call_made_again_in_a_request_with_no_span_is_a_step(tmp_path):
    first, again = (parts("assistant", asks(id_, "7")) for id_ in "ab")
    history = [ASKED, first, gives("a", "packed"), again, gives("b", "shipped")]
    spans = span(2, 0, 1, request([ASKED], first)), span(3, 4, 5, request(history, ANSWER))
    steps = outline(clean(tmp_path, [otlp(*spans)]))
    assert steps[1:3] == [looked_up("7", "packed"), looked_up("7", "shipped")]


def test_a_tool_span_before_the_only_request_takes_its_place_in_the_history(tmp_path):
    root, _, tool, last = gen_ai_spans(status={"code": 2})
    trial = clean(tmp_path, [otlp(root, tool, last)])
    assert (outline(trial), trial.trajectory.steps[1].outcome) == (OUTLINE, pb.OUTCOME_ERROR)


def test_a_request_that_lost_its_messages_gets_them_from_the_next(tmp_path):
    root, _, tool, last = gen_ai_spans()
    cut = span(2, 1, 3, request(json.dumps([ASKED])[:30], parts("assistant", asks("a", "7"))))
    trial, warnings = read(tmp_path, [otlp(root, cut, tool, last)])
    assert (outline(trial), "was truncated" in warnings[0]) == (OUTLINE, True)


def test_the_items_of_a_reply_are_joined_and_other_choices_are_left_out(tmp_path):
    def replied(*messages):
        return [otlp(span(1, 0, 1, request([ASKED], None) | {"gen_ai.output.messages": messages}))]

    items = replied(*(parts("assistant", asks(order, order)) for order in "78"))
    assert outline(clean(tmp_path, items))[1:] == [looked_up("7", ""), looked_up("8", "")]
    choices = replied(*(parts("assistant", text) | {"finish_reason": "stop"} for text in "AB"))
    trial, (warning,) = read(tmp_path, choices)
    assert (outline(trial)[1:], "2 choices" in warning) == (["A"], True)


def flattened(*messages, **more):
    attributes = {"openinference.span.kind": "LLM", "llm.output_messages.0.message.content": "Yes."}
    for n, message in enumerate(messages):
        attributes |= {f"llm.input_messages.{n}.message.{key}": v for key, v in message.items()}
    return attributes | more


HI = says("user", "Hi")
CUT = '{"messages": [{"ro'


@pytest.mark.parametrize(
    ("attributes", "fields", "named"),
    [
        (flattened(HI), {"droppedAttributesCount": 2}, "dropped attributes, so messages may be"),
        (flattened(HI), {"droppedEventsCount": 1}, "dropped events"),
        (flattened(HI, **{f"pad.{n}": n for n in range(124)}), {}, "128 attributes"),
        (flattened(HI, {}, HI), {}, "have a gap"),
        (flattened(HI, {"role": "assistant"}), {}, "a role and nothing else"),
        (flattened(HI, {"content": "Hidden"}), {}, "role: Field required"),
        (flattened(HI, says("user", "__REDACTED__")), {}, "redacted"),
        (flattened(says("user", "I was...[truncated]")), {}, "0.message.content was truncated"),
        (flattened(says("user", "x" * len(CUT)), **{"input.value": CUT}), {}, "was truncated"),
        (request(json.dumps([ASKED])[:30], ANSWER), {}, "gen_ai.input.messages was not read"),
        (request([ASKED], None) | {"gen_ai.output.messages": ""}, {}, "reply was not recorded"),
        (request([parts("user")], ANSWER), {}, "was not recorded"),
        (request([ASKED, parts("user", {"type": "hologram", "x": "Hidden"})], ANSWER), {}, "holo"),
        (request([ASKED, gives("z", "Hidden")], ANSWER), {}, "answers no call"),
        (request([ASKED], ANSWER, **{"gen_ai.usage.input_tokens": "many"}), {}, "counts of tokens"),
        (request([ASKED], ANSWER, **{"gen_ai.tool.definitions": [1]}), {}, "list of tools"),
    ],
)
def test_what_a_span_lost_is_named_and_nobody_is_given_words(tmp_path, attributes, fields, named):
    trial, warnings = read(tmp_path, [otlp(span(1, 0, 1, attributes, **fields))])
    assert any(named in warning for warning in warnings)
    assert all(text and text not in ("Hidden", "__REDACTED__") for text in outline(trial))


def test_a_whole_body_that_was_cut_is_no_loss_beside_its_messages(tmp_path):
    trial = clean(tmp_path, [otlp(span(1, 0, 1, flattened(HI, **{"input.value": CUT})))])
    assert outline(trial) == ["Hi", "Yes."]


def test_an_empty_reply_is_kept_where_the_request_was_recorded(tmp_path):
    trial = clean(tmp_path, [otlp(span(1, 0, 1, request([ASKED], parts("assistant"))))])
    assert outline(trial) == [OUTLINE[0], ""]


def test_spans_that_were_not_understood_or_not_recorded_are_named(tmp_path):
    odd = request([parts("user", "Hidden")], ANSWER, **{"gen_ai.operation.name": "ponder"})
    others = [odd, {"gen_ai.operation.name": "embeddings"}, {"gen_ai.tool.name": "ping"}]
    others += [{"gen_ai.operation.name": "chat"}]
    more = [span(5 + n, 10 + n, 11 + n, each) for n, each in enumerate(others)]
    trial, warnings = read(tmp_path, [otlp(*gen_ai_spans(), *more)])
    assert [step.text for step in trial.trajectory.steps] == [OUTLINE[0], "shipped", OUTLINE[2], ""]
    assert warnings == [
        "a span of the unknown operation 'ponder' was not read",
        "the result of the tool 'ping' was not recorded",
        "the messages of a request to a model were not recorded",
        "a model's reply was not recorded",
    ]
    with pytest.raises(InputError, match="unknown operation 'ponder'"):
        read(tmp_path, [otlp(more[0])])


@pytest.mark.parametrize(
    "counts",
    [
        {"input_tokens": 100, "cache_read.input_tokens": 60, "reasoning.output_tokens": 4},
        {"input_tokens": 10, "cache_read_input_tokens": 60, "cache_creation_input_tokens": 30},
        {"input_tokens": 40, "cache_read_input_tokens": 60, "total_tokens": 110},
        {"cache_read.input_tokens": 60, "output_tokens": 6, "total_tokens": 110},
    ],
)
def test_the_cache_and_reasoning_are_counted_once(tmp_path, counts):
    attributes = request([ASKED], ANSWER) | {f"gen_ai.usage.{k}": n for k, n in counts.items()}
    assert tokens(clean(tmp_path, [otlp(span(1, 0, 1, attributes))])) == (100, 60, 10)


@pytest.mark.parametrize("operation", ["chat", "invoke_agent"])
def test_a_span_that_sums_up_its_requests_adds_nothing(tmp_path, operation):
    sums = {"gen_ai.usage.input_tokens": 200, "gen_ai.usage.output_tokens": 20}
    outer = span(1, 0, 10, request([ASKED], ANSWER, **sums, **{"gen_ai.operation.name": operation}))
    trial = clean(tmp_path, [otlp(outer, *gen_ai_spans()[1:])])
    assert (outline(trial), tokens(trial), trial.usage.agent.requests) == (OUTLINE, (200, 0, 20), 2)
    assert tokens(clean(tmp_path, [otlp(outer)])) == (200, 0, 20)


def in_js_console(each):
    start, end = times(each)
    ids = {"traceId": each["traceId"], "id": each["spanId"], "parentId": each["parentSpanId"]}
    timing = {"timestamp": start // 1000, "duration": (end - start) / 1000}
    return ids | timing | {"attributes": mapping(each), "status": each.get("status")}


def in_js(each):
    start, end = (divmod(time, 10**9) for time in times(each))
    return {
        "_spanContext": {"traceId": each["traceId"], "spanId": each["spanId"]},
        "parentSpanContext": {"spanId": each["parentSpanId"]},
        "startTime": start,
        "endTime": end,
        "status": each.get("status"),
        "attributes": mapping(each),
    }


def in_phoenix(each):
    nested = {}
    for key, value in mapping(each).items():
        *path, last = key.split(".")
        place = nested
        for name in path:
            place = place.setdefault(name, {})
        place[last] = json.loads(value) if value.startswith("[") else value
    status = {"status": None, "status_code": "ERROR" if "status" in each else "OK"}
    return in_python(each) | status | {"id": "U3Bhbjox", "attributes": nested}


def in_data_frame(each):
    start, end = (time // 10**6 for time in times(each))
    return {
        "context.trace_id": each["traceId"],
        "context.span_id": each["spanId"],
        "parent_id": each["parentSpanId"] or None,
        "start_time": start,
        "end_time": end,
        "status_code": "ERROR" if "status" in each else "OK",
        "attributes.llm.input_messages": None,
        **{f"attributes.{key}": value for key, value in mapping(each).items()},
    }


@pytest.mark.parametrize(
    ("spelled", "laid_out"),
    [
        (in_snake_case, lambda spans: [spans]),
        (in_python, lambda spans: [json.dumps(each, indent=4) for each in spans]),
        (in_js_console, list),
        (in_js, lambda spans: [{"spans": spans}]),
        (in_phoenix, lambda spans: [{"data": spans, "next_cursor": None}]),
        (in_data_frame, list),
        (dict, list),
    ],
)
def test_a_list_of_spans_gives_what_otlp_does(tmp_path, spelled, laid_out):
    spans = gen_ai_spans(status={"code": 2})
    trial = clean(tmp_path, laid_out([spelled(each) for each in reversed(spans)]))
    assert (trial, outline(trial)) == (clean(tmp_path, [otlp(*spans)]), OUTLINE)


def test_phoenix_has_openinference_messages_as_lists(tmp_path):
    calling = [{"tool_call.function.name": "get_order", "tool_call.function.arguments": "{}"}]
    row = in_data_frame(span(1, 0, 1, {})) | {
        "span_kind": "LLM",
        "attributes.llm.input_messages": [{"message.role": "user", "message.content": "Hi"}],
        "attributes.llm.output_messages": [{"message": {"role": "ai", "tool_calls": calling}}],
    }
    assert outline(clean(tmp_path, [row])) == ["Hi", ("get_order", {}, "")]


def test_a_bad_span_in_a_list_is_named(tmp_path):
    spans = [*map(in_snake_case, gen_ai_spans()), {"name": "chat"}, 7]
    imported = read_logs([write(tmp_path, "spans.json", spans)])
    assert [(p.within, p.cause) for p in imported.problems] == [
        ("[4]", "a span needs a trace id and a span id"),
        ("[5]", "expected a JSON object"),
    ]


TRACE = {"id": "t-9", "timestamp": "2026-03-02T09:00:00Z", "name": "shop", "sessionId": None}
TRACE |= {"input": '"Where is order 7?"', "output": "It has shipped.", "tags": []}


def in_blob_storage(row):
    names = {"traceId": "trace_id", "startTime": "start_time", "endTime": "end_time"}
    names |= {"usageDetails": "usage_details", "costDetails": "cost_details"}
    row = {names.get(key, key): value for key, value in row.items()}
    return row | {key: row[key].replace("T", " ")[:-1] for key in ("start_time", "end_time")}


@pytest.mark.parametrize("tool_type", ["TOOL", "SPAN"])
@pytest.mark.parametrize(
    "files",
    [
        lambda rows: [[{"trace": TRACE, "observations": rows}]],
        lambda rows: [[{"observations": rows, "scores": []}]],
        lambda rows: [[TRACE | {"observations": rows}]],
        lambda rows: [[{"data": rows, "meta": {"page": 1}}]],
        lambda rows: [[{"data": [TRACE | {"observations": ["a", "b", "c"]}]}], [rows]],
        lambda rows: [list(map(in_blob_storage, rows))],
    ],
)
def test_langfuse_gives_steps_tokens_and_cost(tmp_path, files, tool_type):
    trial = clean(tmp_path, *files(observations(tool_type, level="ERROR")))
    assert (trial.task.id, outline(trial), tokens(trial)) == ("t-9", OUTLINE, (100, 40, 20))
    tool = trial.trajectory.steps[1]
    assert (tool.outcome, tool.start_time.ToJsonString()) == (
        pb.OUTCOME_ERROR,
        "2026-03-02T09:00:02Z",
    )
    assert (trial.usage.agent.cost_usd, len(trial.trajectory.setting.tools)) == (0.5, 1)
    assert (len(bytes.fromhex(trial.trace_id)), len(bytes.fromhex(trial.span_id))) == (16, 8)


def test_a_langfuse_trace_without_its_observations_says_so(tmp_path):
    trial, (warning,) = read(tmp_path, [TRACE | {"observations": ["a"], "sessionId": "visit"}])
    assert (trial.task.id, outline(trial)) == ("visit", OUTLINE[::2])
    assert "only the ids of its observations" in warning


@pytest.mark.parametrize(
    ("given", "made"),
    [
        ("Hi", "Yes."),
        ("system: Be brief.\nuser: Hi", {"choices": [{"message": says("assistant", "Yes.")}]}),
        ({"args": [], "kwargs": {"messages": [HI]}}, [{"type": "text", "text": "Yes."}]),
        (str([HI]), {"generations": [[{"text": "Yes."}]]}),
        ({"contents": "Hi"}, {"candidates": [{"content": {"parts": [{"text": "Yes."}]}}]}),
        ({"input": [HI]}, {"object": "response", "output": [says("assistant", "Yes.")]}),
        ([HI, says("tool", TOOLS[0])], {"output": {"message": says("assistant", "Yes.")}}),
    ],
)
def test_a_generation_may_hold_any_providers_request_and_response(tmp_path, given, made):
    trial = clean(tmp_path, [observation("a", 1, "GENERATION", given, made)])
    assert outline(trial) == ["Hi", "Yes."]


@pytest.mark.parametrize("given", [{"temperature": 0, "topic": "tea"}, '[{"role": "user", "con'])
def test_an_input_that_is_no_request_is_not_the_users_words(tmp_path, given):
    trial, warnings = read(tmp_path, [observation("a", 1, "GENERATION", given, {"type": "tea"})])
    assert outline(trial) == ['{"type": "tea"}']
    assert any("input was not read" in warning for warning in warnings)


def test_langchain_js_gives_a_result_the_role_of_its_tool(tmp_path):
    sent = [HISTORY[1], HISTORY[2], says("get_order", "shipped")]
    trial = clean(tmp_path, [observation("a", 1, "GENERATION", sent, HISTORY[4])])
    assert outline(trial) == OUTLINE


@pytest.mark.parametrize(
    ("outer", "inner", "arguments", "gave", "counts"),
    [
        ("generateText", "doGenerate", "args", {"result": "shipped"}, ("prompt", "completion")),
        (
            *("streamText", "doStream", "input"),
            {"output": {"type": "text", "value": "shipped"}},
            ("input", "output"),
        ),
    ],
)
def test_the_ai_sdks_spans(tmp_path, outer, inner, arguments, gave, counts):
    def spent(*numbers):
        return {f"ai.usage.{name}Tokens": n for name, n in zip(counts, numbers, strict=True)}

    named = {"toolCallId": "a", "toolName": "get_order"}
    made = named | {arguments: {"order_id": "7"}}
    history = [*HISTORY[:2], says("assistant", [made | {"type": "tool-call"}])]
    history += [says("tool", [named | gave | {"type": "tool-result"}])]
    step = {"ai.operationId": f"ai.{outer}.{inner}", **spent(100, 10)}
    step |= {"ai.prompt.tools": [json.dumps({"type": "function", **TOOLS[0]["function"]})]}
    answer = {"ai.response.text": "It has shipped."}
    whole = {"ai.operationId": f"ai.{outer}", "ai.prompt": {"prompt": OUTLINE[0]}, **spent(200, 20)}
    tool = {"ai.operationId": "ai.toolCall", "ai.toolCall.name": "get_order", "ai.toolCall.id": "a"}
    tool |= {"ai.toolCall.args": {"order_id": "7"}, "ai.toolCall.result": '"shipped"'}
    spans = [
        span(1, 0, 9, whole | answer),
        span(3, 2, 3, tool),
        span(2, 1, 2, step | {"ai.prompt.messages": history[:2], "ai.response.toolCalls": [made]}),
        span(4, 4, 5, step | {"ai.prompt.messages": history} | answer),
    ]
    trial = clean(tmp_path, [otlp(*spans)])
    assert (outline(trial), tokens(trial)) == (OUTLINE, (200, 0, 20))
    assert (trial.trajectory.agent_instructions, len(trial.trajectory.setting.tools)) == (
        "Be brief.",
        1,
    )
    alone = clean(tmp_path, [otlp(*spans[:2])])
    assert (outline(alone), tokens(alone)) == (OUTLINE, (200, 0, 20))


BARE = {"gen_ai.operation.name": "chat", "gen_ai.usage.input_tokens": 100}
REQUESTS = span(2, 1, 2, BARE), span(3, 3, 4, BARE)


@pytest.mark.parametrize("records_of", [per_message, as_details])
def test_content_in_log_records_joins_its_spans_or_stands_alone(tmp_path, records_of):
    records = records_of(REQUESTS[0], HISTORY[:3]) + records_of(REQUESTS[1], HISTORY)
    content, spans = logs(*reversed(records), logged(REQUESTS[0], "", "Started")), otlp(*REQUESTS)
    assert outline(clean(tmp_path, [content])) == OUTLINE
    for files in (
        [[content, spans]],
        [[content | spans]],
        [[spans], [content], [content]],
        [[content], [jaeger(*REQUESTS)]],
    ):
        trial = clean(tmp_path, *files)
        assert (outline(trial), tokens(trial)) == (OUTLINE, (200, 0, 0))
        assert trial.trajectory.steps[2].span_id == REQUESTS[1]["spanId"]


def test_several_requests_may_be_logged_under_one_span_or_under_none(tmp_path):
    records = per_message(REQUESTS[0], HISTORY[:3]) + per_message(REQUESTS[1], HISTORY)
    root = span(1, 0, 9, {"gen_ai.operation.name": "invoke_agent"})
    under_root = logs(*(each | {"spanId": root["spanId"]} for each in records))
    assert outline(clean(tmp_path, [otlp(root), under_root])) == OUTLINE
    talk = {"traceId": "", "spanId": "", "attributes": pairs({"gen_ai.conversation.id": "talk"})}
    trial = clean(tmp_path, [logs(*(each | talk for each in records))])
    assert (trial.task.id, outline(trial)) == ("talk", OUTLINE)


def test_the_python_console_has_log_records_among_its_spans(tmp_path):
    ids = in_python(REQUESTS[1])["context"]
    records = [ids | {"event_name": name, "body": body} for name, body in events_of(HISTORY)]
    assert outline(clean(tmp_path, [*records, in_python(REQUESTS[1])])) == OUTLINE


def test_log_records_without_their_content_are_a_bad_record(tmp_path):
    silent = [{"role": "user"}, calls(call("a")), result("a", None), {"role": "assistant"}]
    del silent[1]["tool_calls"][0]["function"]["arguments"]
    with pytest.raises(InputError, match="CAPTURE_MESSAGE_CONTENT"):
        read(tmp_path, [otlp(REQUESTS[0]), logs(*per_message(REQUESTS[0], silent))])


def test_a_field_of_a_log_record_that_is_not_understood_is_named(tmp_path):
    odd = logged(REQUESTS[0], "gen_ai.system.message", {"prompt.text": "Be brief."})
    trial, (warning,) = read(tmp_path, [logs(odd, *per_message(REQUESTS[0], HISTORY[1:]))])
    assert (outline(trial), "'prompt_text'" in warning) == (OUTLINE, True)


def test_a_spans_own_events_may_have_its_messages(tmp_path):
    def fields(body):
        return {"gen_ai.event.content": json.dumps(body)}

    events = [{"name": name, "attributes": pairs(fields(b))} for name, b in events_of(HISTORY)]
    assert outline(clean(tmp_path, [otlp(REQUESTS[0] | {"events": events})])) == OUTLINE
    export = jaeger(REQUESTS[0])
    export["data"][0]["spans"][0]["logs"] = [
        {"fields": [{"key": k, "value": v} for k, v in ({"event": name} | fields(body)).items()]}
        for name, body in events_of(HISTORY)
    ]
    assert outline(clean(tmp_path, [export])) == OUTLINE


def test_adk_logs_geminis_messages_and_adds_a_span_for_parallel_calls(tmp_path):
    def content(role, **part):
        return {"content": {"role": role, "parts": [{"text": None} | part]}}

    asked = "gen_ai.user.message", content("user", text=OUTLINE[0])
    calling = content("model", function_call={"name": "get_order", "args": {"order_id": "7"}})
    answered = content("user", function_response={"name": "get_order", "response": {"at": "sea"}})
    first = [asked, ("gen_ai.choice", calling)]
    second = [asked, ("gen_ai.user.message", calling), ("gen_ai.user.message", answered)]
    second += [("gen_ai.choice", content("model", text=OUTLINE[2]))]
    records = [logged(REQUESTS[0], *e) for e in first] + [logged(REQUESTS[1], *e) for e in second]
    merged = {"gen_ai.operation.name": "execute_tool", "gen_ai.tool.name": "(merged tools)"}
    trial = clean(tmp_path, [otlp(*REQUESTS, span(4, 2, 3, merged)), logs(*records)])
    assert outline(trial) == [OUTLINE[0], looked_up("7", '{"at": "sea"}'), OUTLINE[2]]


def test_a_generation_around_a_whole_agent_gives_the_reply_that_its_request_lacks(tmp_path):
    counts = {"ai.usage.inputTokens": "50", "ai.usage.cachedInputTokens": '{"intValue":0}'}
    last, first, tool = observations()
    inside = [last | {"output": None}, first | {"metadata": {"attributes": counts}}, tool]
    around = {"startTime": TRACE["timestamp"], "endTime": "2026-03-02T09:00:09Z"}
    rows = [
        observation("x", 0, "GENERATION", OUTLINE[0], OUTLINE[2], **around),
        observation("y", 0, "AGENT", None, None, parentObservationId="x", **around),
        *(row | {"parentObservationId": "y"} for row in inside),
    ]
    trial, warnings = read(tmp_path, [rows])
    assert (outline(trial), tokens(trial)[0]) == (OUTLINE, 100)
    assert warnings == ["a model's reply was not recorded"]


def test_an_agents_input_and_output_that_are_data_are_named(tmp_path):
    state = {"basket": ["tea"], "step": 2}
    agent = {"openinference.span.kind": "AGENT", "input.value": state, "output.value": state}
    trial, warnings = read(tmp_path, [otlp(span(1, 0, 9, agent), span(2, 1, 2, runs("7", "late")))])
    assert outline(trial) == [looked_up("7", "late")]
    assert warnings == [
        "the user's message was not recorded as words",
        "the agent's reply was not recorded as words",
    ]


def test_any_agents_spans_have_numbers_for_ids(tmp_path):
    def spelled(n, operation, attributes):
        return {
            "context": {"trace_id": 2**127, "span_id": n},
            "parent": {"span_id": 1 if n > 1 else None},
            "start_time": 1_750_000_000 + n,
            "attributes": {"gen_ai.operation.name": operation} | attributes,
        }

    arguments = '{"order_id": "7"}'
    calling = json.dumps([{"tool.name": "get_order", "tool.args": arguments}])
    tool = {"gen_ai.tool.name": "get_order", "gen_ai.tool.args": arguments}
    spans = [
        spelled(1, "invoke_agent", {}),
        spelled(2, "call_llm", {"gen_ai.input.messages": [ASKED], "gen_ai.output": calling}),
        spelled(3, "execute_tool", tool | {"gen_ai.output": "shipped"}),
        spelled(4, "call_llm", {"gen_ai.output": OUTLINE[2]}),
    ]
    trial, (warning,) = read(tmp_path, [{"spans": spans}])
    assert (outline(trial), trial.trace_id) == (OUTLINE, f"{2**127:x}")
    assert "messages of a request to a model were not recorded" in warning


@pytest.mark.parametrize("given", ["{'order_id': '7'}", {"args": [], "kwargs": {"order_id": "7"}}])
def test_a_tool_span_may_have_a_functions_arguments_and_a_whole_message(tmp_path, given):
    made = {"type": "tool", "tool_call_id": "a", "content": "shipped"}
    trial, _ = read(tmp_path, [observation("a", 1, "TOOL", given, made)])
    assert outline(trial) == [OUTLINE[1]]


def test_the_command_reads_each_kind_of_trace_and_passes_on_warnings(cli):
    def named(name, *spans):
        return [each | {"traceId": name * 32} for each in spans]

    history = [ASKED, parts("assistant", asks("item", "7")), gives("call", "shipped")]
    first = request([ASKED], parts("assistant", asks("call", "7")))
    renamed = named("a", span(2, 0, 1, first), span(3, 2, 3, request(history, ANSWER)))
    dropped = named("b", span(1, 0, 1, flattened(HI), droppedAttributesCount=2))
    files = {
        "renamed.json": otlp(*renamed),
        "dropped.json": otlp(*dropped),
        "list.json": list(map(in_snake_case, named("c", *gen_ai_spans()))),
        "langfuse.json": {"trace": TRACE, "observations": observations()},
    }
    for name, content in files.items():
        write(cli.folder, name, content)
    done = cli.json("import", *files, "--name", "r")
    (warning,) = done["warnings"]
    assert (done["skipped"], warning["file"]) == (0, "dropped.json")
    assert "messages may be missing" in warning["cause"]
    steps = {trial["task_id"]: trial["steps"] for trial in cli.trials("r")}
    for task in ("a" * 32, "c" * 32, "t-9"):
        asked, tool, reply = steps[task]
        assert [
            asked["text"],
            (tool["tool"], tool["arguments"], tool["text"]),
            reply["text"],
        ] == OUTLINE
        assert tool["outcome"] == "ok"
