"""One conversation, as each provider and library writes its messages."""

import json
from typing import NamedTuple

from tests.support.logs import says


class Call(NamedTuple):
    tool: str
    arguments: dict
    result: str


class Turn(NamedTuple):
    question: str
    thought: str
    calls: list[Call]
    answer: str


PLAIN = [
    Turn(
        "Where is order 7?",
        "Look it up.",
        [Call("get_order", {"order_id": "7"}, "shipped")],
        "It has shipped.",
    )
]
ALL = []


def spelling(of_turn):
    """It is given a turn and its calls by id. A turn has at least one call."""

    def spell(turns):
        return [
            message
            for n, turn in enumerate(turns)
            for message in of_turn(turn, {f"c{n}-{k}": c for k, c in enumerate(turn.calls)})
        ]

    spell.__name__ = of_turn.__name__
    ALL.append(spell)
    return spell


def typed(kind, **fields):
    return {"type": kind, **fields}


def _function(call):
    return {"name": call.tool, "arguments": json.dumps(call.arguments)}


@spelling
def openai_chat(turn, calls):
    made = [typed("function", id=i, function=_function(c)) for i, c in calls.items()]
    yield says("user", turn.question)
    yield says("assistant", None, reasoning_content=turn.thought, tool_calls=made, refusal=None)
    yield from (says("tool", c.result, tool_call_id=i) for i, c in reversed(calls.items()))
    yield says("assistant", turn.answer, annotations=[])


def _responses(turn, items):
    yield says("user", [typed("input_text", text=turn.question)])
    yield typed("reasoning", id="rs", summary=[typed("summary_text", text=turn.thought)])
    yield from items
    said = [typed("output_text", text=turn.answer, annotations=[])]
    yield typed("message", role="assistant", content=said, status="completed", phase="final_answer")


@spelling
def responses(turn, calls):
    made = [typed("function_call", id="fc", call_id=i, **_function(c)) for i, c in calls.items()]
    results = [typed("function_call_output", call_id=i, output=c.result) for i, c in calls.items()]
    return _responses(turn, made + results)


@spelling
def responses_hosted(turn, calls):
    made = (
        typed("mcp_call", id=i, server_label="shop", output=c.result, error=None, **_function(c))
        for i, c in calls.items()
    )
    return _responses(turn, made)


@spelling
def anthropic(turn, calls):
    made = [typed("tool_use", id=i, name=c.tool, input=c.arguments) for i, c in calls.items()]
    results = [typed("tool_result", tool_use_id=i, content=c.result) for i, c in calls.items()]
    yield says("user", [typed("text", text=turn.question, cache_control=typed("ephemeral"))])
    yield says("assistant", [typed("thinking", thinking=turn.thought, signature="s"), *made])
    yield says("user", results)
    yield says("assistant", [typed("text", text=turn.answer)])


@spelling
def converse(turn, calls):
    made = [
        {"toolUse": {"toolUseId": i, "name": c.tool, "input": c.arguments}}
        for i, c in calls.items()
    ]
    results = [
        {"toolResult": {"toolUseId": i, "status": "success", "content": [{"text": c.result}]}}
        for i, c in calls.items()
    ]
    thought = {"reasoningContent": {"reasoningText": {"text": turn.thought, "signature": "s"}}}
    yield says("user", [{"text": turn.question}, {"cachePoint": typed("default")}])
    yield says("assistant", [thought, *made])
    yield says("user", results)
    yield says("assistant", [{"text": turn.answer}])


@spelling
def gemini(turn, calls):
    made = [{"functionCall": {"name": c.tool, "args": c.arguments}} for c in turn.calls]
    results = [{"functionResponse": {"name": c.tool, "response": c.result}} for c in turn.calls]
    yield {"role": "user", "parts": [{"text": turn.question}]}
    yield {"role": "model", "parts": [{"text": turn.thought, "thought": True}, *made]}
    yield {"role": "user", "parts": results}
    yield {"role": "model", "parts": [{"text": turn.answer, "thoughtSignature": "s"}]}


def _langchain(turn, calls):
    made = [typed("tool_call", id=i, name=c.tool, args=c.arguments) for i, c in calls.items()]
    raw = [typed("function", id=i, function=_function(c)) for i, c in calls.items()]
    more = {"reasoning_content": turn.thought, "tool_calls": raw}
    yield "Human", {"content": turn.question}
    yield "AI", {"content": "", "tool_calls": made, "additional_kwargs": more}
    for i, call in calls.items():
        yield "Tool", {"content": call.result, "tool_call_id": i, "status": "success"}
    yield "AI", {"content": turn.answer, "response_metadata": {"finish_reason": "stop"}}


@spelling
def langchain_dumps(turn, calls):
    return (typed(name.lower(), **fields) for name, fields in _langchain(turn, calls))


@spelling
def langchain_dicts(turn, calls):
    return (typed(name.lower(), data=fields) for name, fields in _langchain(turn, calls))


@spelling
def langchain_constructors(turn, calls):
    for name, fields in _langchain(turn, calls):
        yield typed("constructor", lc=1, id=["langchain_core", f"{name}Message"], kwargs=fields)


def _ai_sdk(turn, made, results):
    yield says("user", turn.question)
    yield says("assistant", [typed("reasoning", text=turn.thought), *made])
    yield says("tool", results)
    yield says("assistant", [typed("text", text=turn.answer)])


@spelling
def ai_sdk_4(turn, calls):
    named = [({"toolCallId": i, "toolName": c.tool}, c) for i, c in calls.items()]
    made = [typed("tool-call", args=c.arguments, **name) for name, c in named]
    return _ai_sdk(turn, made, [typed("tool-result", result=c.result, **name) for name, c in named])


@spelling
def ai_sdk_5(turn, calls):
    named = [({"toolCallId": i, "toolName": c.tool}, c) for i, c in calls.items()]
    made = [typed("tool-call", input=c.arguments, **name) for name, c in named]
    results = [typed("tool-result", output=typed("text", value=c.result), **n) for n, c in named]
    return _ai_sdk(turn, made, results)


@spelling
def ai_sdk_4_ui(turn, calls):
    invoked = [
        {"state": "result", "toolCallId": i, "toolName": c.tool, "args": c.arguments}
        | {"result": c.result}
        for i, c in calls.items()
    ]
    parts = [
        typed("reasoning", reasoning=turn.thought, details=[typed("text", text=turn.thought)]),
        *(typed("tool-invocation", toolInvocation=each) for each in invoked),
        typed("step-start"),
        typed("text", text=turn.answer),
    ]
    yield says("user", turn.question, parts=[typed("text", text=turn.question)])
    yield says("assistant", turn.answer, parts=parts, toolInvocations=invoked)


@spelling
def ai_sdk_5_ui(turn, calls):
    done = {"state": "output-available"}
    parts = [
        typed("step-start"),
        typed("reasoning", text=turn.thought, state="done"),
        *(
            typed(f"tool-{c.tool}", toolCallId=i, input=c.arguments, output=c.result, **done)
            for i, c in calls.items()
        ),
        typed("step-start"),
        typed("text", text=turn.answer, state="done"),
    ]
    yield {"id": "u", "role": "user", "parts": [typed("text", text=turn.question)]}
    yield {"id": "a", "role": "assistant", "parts": parts}


@spelling
def gen_ai(turn, calls):
    made = [typed("tool_call", id=i, name=c.tool, arguments=c.arguments) for i, c in calls.items()]
    results = [typed("tool_call_response", id=i, response=c.result) for i, c in calls.items()]
    yield {"role": "user", "parts": [typed("text", content=turn.question)]}
    yield {"role": "assistant", "parts": [typed("reasoning", content=turn.thought), *made]}
    yield {"role": "tool", "parts": results}
    yield {"role": "assistant", "parts": [typed("text", content=turn.answer)]}


@spelling
def value_parts(turn, calls):
    written = (json.dumps({"name": c.tool, "arguments": c.arguments}) for c in turn.calls)
    made = [typed("tool_call", value=call) for call in written]
    yield says("user", [typed("text", value=turn.question)])
    yield says("assistant", [typed("reasoning", value=turn.thought), *made])
    yield from (says("tool", [typed("text", value=c.result)]) for c in turn.calls)
    yield says("assistant", [typed("text", value=turn.answer)])


@spelling
def sharegpt(turn, calls):
    written = json.dumps([{"name": c.tool, "arguments": c.arguments} for c in turn.calls])
    yield {"from": "human", "value": turn.question}
    yield {"from": "function_call", "value": f"<think>{turn.thought}</think>{written}"}
    yield from ({"from": "observation", "value": c.result} for c in turn.calls)
    yield {"from": "gpt", "value": turn.answer}


def adk_session(turns):
    """A tool's result has the role of the user, and the agent for its author."""
    events = [{"id": "e", "author": "shop", "actions": {"stateDelta": {"visits": 1}}}]
    for n, content in enumerate(gemini(turns)):
        is_users = content["role"] == "user" and "text" in content["parts"][0]
        author = "user" if is_users else "shop"
        events.append({"author": author, "timestamp": 1_750_000_000.5 + n, "content": content})
    return {"id": "visit-1", "appName": "shop", "userId": "u", "state": {}, "events": events}
