"""Any conversation comes back from its spans, however they were recorded and stored."""

import json
from itertools import count

from hypothesis import given
from hypothesis import strategies as st

from tests.support.logs import call, calls, jaeger, otlp, outline, result, says, span, write
from tests.support.spans import as_details, in_python, in_snake_case, logs, per_message
from vitascope._formats.reading import read_logs

# Few words, so that messages and calls are often repeated.
WORDS = st.sampled_from(["Yes", "Done.", "Done. More?", '{"order": 7}', "user: hi", "订单到了"])
CALLS = st.lists(
    st.tuples(st.sampled_from(["find", "pay"]), st.sampled_from("78"), WORDS),
    min_size=1,
    max_size=3,
)
TURNS = st.lists(st.tuples(WORDS, st.lists(CALLS, max_size=2), WORDS), min_size=1, max_size=3)


def in_gen_ai(messages):
    return {"gen_ai.input.messages": messages[:-1], "gen_ai.output.messages": messages[-1:]}


def in_ai_sdk(messages):
    reply = messages[-1]
    made = [
        {
            "toolCallId": c["id"],
            "toolName": c["function"]["name"],
            "input": c["function"]["arguments"],
        }
        for c in reply.get("tool_calls", [])
    ]
    said = {"ai.response.toolCalls": made} if made else {"ai.response.text": reply["content"]}
    return {"ai.prompt.messages": messages[:-1]} | said


def in_langfuse(messages):
    return {
        "langfuse.observation.input": messages[:-1],
        "langfuse.observation.output": messages[-1],
    }


def in_openinference(messages):
    def flat(key, value):
        if isinstance(value, dict | list):
            for name, item in value.items() if isinstance(value, dict) else enumerate(value):
                yield from flat(f"{key}.{name}", item)
        elif value is not None:
            yield key, value

    sides = {"input_messages": messages[:-1], "output_messages": messages[-1:]}
    return dict(flat("llm", {k: [{"message": m} for m in said] for k, said in sides.items()}))


def recorded(turns, convention, *, renames, has_tool_spans, has_one_trace):
    """The spans, the log records, and the steps that they should give."""
    spans, records, steps, history, numbers = [], [], [], [], count(2)

    def add_span(trace, attributes):
        n = next(numbers)
        spans.append(span(n, 2 * n, 2 * n + 1, attributes | {"session.id": "s"}, trace=trace))

    def ask(trace, reply):
        attributes = {"gen_ai.operation.name": "chat", "gen_ai.usage.output_tokens": 1}
        if convention in (per_message, as_details):
            add_span(trace, attributes)
            records.extend(convention(spans[-1], [*history, reply]))
        else:
            add_span(trace, attributes | convention([*history, reply]))

    for turn, (asked, batches, answer) in enumerate(turns, 1):
        trace = 1 if has_one_trace else turn
        history.append(says("user", asked))
        steps.append(asked)
        for batch in batches:
            made = [call(f"c{next(numbers)}", tool, order=order) for tool, order, _ in batch]
            ask(trace, calls(*made))
            history.append(calls(*(c | {"id": "item-" * renames + c["id"]} for c in made)))
            for each, (tool, order, text) in zip(made, batch, strict=True):
                history.append(result(each["id"], text))
                steps.append((tool, {"order": order}, text))
                if has_tool_spans:
                    ran = {"name": tool, "call.arguments": {"order": order}, "call.result": text}
                    add_span(trace, {f"gen_ai.tool.{key}": value for key, value in ran.items()})
        ask(trace, says("assistant", answer))
        history.append(says("assistant", answer))
        steps.append(answer)
    return spans, records, steps


@given(
    turns=TURNS,
    convention=st.sampled_from(
        [in_gen_ai, in_ai_sdk, in_langfuse, in_openinference, per_message, as_details]
    ),
    stored=st.sampled_from(
        [
            lambda spans: list(map(otlp, spans)),
            lambda spans: [jaeger(*spans)],
            lambda spans: [list(map(in_snake_case, spans))],
            lambda spans: [json.dumps(in_python(each), indent=4) for each in spans],
        ]
    ),
    habits=st.fixed_dictionaries(
        dict.fromkeys(["renames", "has_tool_spans", "has_one_trace"], st.booleans())
    ),
    order=st.randoms(use_true_random=False),
)
def test_a_conversation_comes_back_whole(tmp_path, turns, convention, stored, habits, order):
    spans, records, steps = recorded(turns, convention, **habits)
    order.shuffle(spans)
    imported = read_logs(
        [write(tmp_path, "spans", *stored(spans)), write(tmp_path, "logs", logs(*records))]
    )
    (trial,) = imported.submission.imported
    assert (outline(trial), imported.problems) == (steps, [])
    assert trial.usage.agent.output_tokens == sum(1 + len(batches) for _, batches, _ in turns)
    assert all("usual limit" in warning.cause for warning in imported.warnings)
