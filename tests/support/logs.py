"""Small logs in the formats that `import` reads."""

import json

from orchestrator.runs import plan
from vitascope.v1.orchestrator_pb2 import RUN_KIND_IMPORTED

TOOLS = [
    {
        "type": "function",
        "function": {
            "name": "get_order",
            "description": "Looks up an order",
            "parameters": {"type": "object", "properties": {"order_id": {"type": "string"}}},
        },
    }
]
_SECOND = 10**9
_EPOCH = 1_750_000_000 * _SECOND


def as_planned(submission):
    """The trials that the orchestrator would store for an import."""
    submission.run.kind = RUN_KIND_IMPORTED
    return plan.trials_of(submission)


def says(role, content, **more):
    return {"role": role, "content": content, **more}


def call(id_, name="get_order", **arguments):
    function = {"name": name, "arguments": json.dumps(arguments)}
    return {"id": id_, "type": "function", "function": function}


def calls(*made, content=None):
    return says("assistant", content, tool_calls=list(made))


def result(id_, content, **more):
    return says("tool", content, tool_call_id=id_, **more)


def chat(id_="c1", question="Where is order 7?"):
    messages = [
        says("system", "Be brief."),
        says("user", question),
        calls(call("a", order_id="7")),
        result("a", "shipped"),
        says("assistant", "It has shipped."),
    ]
    return {"id": id_, "messages": messages, "tools": TOOLS}


def tau_run(task_id=1, trial=0, reward=1.0, made=(), expected=(), checks=None):
    """`made` has a name, arguments and a result for each call; `expected` has no results."""
    traj = [says("system", "The current time is 2024-05-15 15:00:00 EST."), says("user", "Hello")]
    for n, (name, arguments, answer) in enumerate(made):
        traj += [calls(call(f"c{n}", name, **arguments)), result(f"c{n}", answer)]
    traj += [says("assistant", "That is 1,200 in all."), says("user", "Thanks ###STOP###")]
    actions = [{"name": name, "kwargs": arguments} for name, arguments in expected]
    info = {
        "task": {"instruction": "Cancel it.", "actions": actions},
        "reward_info": {"reward": reward, "info": checks or {"r_actions": reward}},
    }
    return {"task_id": task_id, "trial": trial, "reward": reward, "info": info, "traj": traj}


def simulation(task_id="1", trial=0, reward=1.0, ending="user_stop", messages=None, **checks):
    return {
        "task_id": task_id,
        "trial": trial,
        "start_time": "2025-08-01T10:00:00",
        "end_time": "2025-08-01T10:00:30",
        "termination_reason": ending,
        "reward_info": {"reward": reward, **checks},
        "messages": messages or [says("assistant", "Hi!"), says("user", "Bye ###STOP###")],
    }


def tau2(*simulations, num_trials=1, task_ids=("1",), model="m", domain="airline"):
    info = {
        "num_trials": num_trials,
        "agent_info": {"implementation": "llm_agent", "llm": model},
        "environment_info": {"domain_name": domain, "policy": "Be fair."},
    }
    tasks = [{"id": id_, "user_scenario": {"instructions": f"Goal {id_}"}} for id_ in task_ids]
    return {"info": info, "tasks": tasks, "simulations": list(simulations)}


def span(number, start, end, attributes, parent=1, trace=1, **more):
    """Times are in seconds. Span 1 is the root."""
    listed = [
        {"key": key, "value": {"stringValue": v if isinstance(v, str) else json.dumps(v)}}
        for key, v in attributes.items()
    ]
    return {
        "traceId": f"{trace:032x}",
        "spanId": f"{number:016x}",
        "parentSpanId": f"{parent:016x}" if number > 1 else "",
        "startTimeUnixNano": str(_EPOCH + start * _SECOND),
        "endTimeUnixNano": str(_EPOCH + end * _SECOND),
        "attributes": listed,
        **more,
    }


def otlp(*spans, scope="app"):
    return {"resourceSpans": [{"scopeSpans": [{"scope": {"name": scope}, "spans": list(spans)}]}]}


def jaeger(*spans):
    def converted(span):
        start, end = (int(span[f"{edge}TimeUnixNano"]) // 1000 for edge in ("start", "end"))
        tags = [{"key": a["key"], "value": a["value"]["stringValue"]} for a in span["attributes"]]
        parents = filter(None, [span["parentSpanId"]])
        return {
            "traceID": span["traceId"].lstrip("0"),
            "spanID": span["spanId"].lstrip("0"),
            "references": [{"refType": "CHILD_OF", "spanID": parent} for parent in parents],
            "startTime": start,
            "duration": end - start,
            "tags": tags + [{"key": "error", "value": True}] * ("status" in span),
        }

    return {"data": [{"traceID": "1", "spans": list(map(converted, spans))}]}


def parts(role, *items):
    listed = [{"type": "text", "content": i} if isinstance(i, str) else i for i in items]
    return {"role": role, "parts": listed}


def request(inputs, output, **more):
    return {
        "gen_ai.operation.name": "chat",
        "gen_ai.input.messages": inputs,
        "gen_ai.output.messages": [output],
        "gen_ai.usage.input_tokens": 100,
        "gen_ai.usage.output_tokens": 10,
        **more,
    }


def gen_ai_spans(**tool_fields):
    """The conversation of `chat`, in the current GenAI conventions."""
    asked = parts("user", "Where is order 7?")
    arguments = {"order_id": "7"}
    calling = parts(
        "assistant", {"type": "tool_call", "id": "a", "name": "get_order", "arguments": arguments}
    )
    answered = parts("tool", {"type": "tool_call_response", "id": "a", "response": "shipped"})
    offered = {
        "gen_ai.system_instructions": [{"type": "text", "content": "Be brief."}],
        "gen_ai.tool.definitions": [{"type": "function", **TOOLS[0]["function"]}],
    }
    tool = {
        "gen_ai.operation.name": "execute_tool",
        "gen_ai.tool.name": "get_order",
        "gen_ai.tool.call.id": "a",
    }
    reply = parts("assistant", "It has shipped.")
    return [
        span(1, 0, 10, {"gen_ai.operation.name": "invoke_agent"}),
        span(2, 1, 3, request([asked], calling, **offered)),
        span(3, 3, 4, tool, **tool_fields),
        span(4, 5, 9, request([asked, calling, answered], reply, **offered)),
    ]


def write(folder, name, *records):
    """A line for each record. Text is written as it is."""
    lines = (r if isinstance(r, str) else json.dumps(r, ensure_ascii=False) for r in records)
    path = folder / name
    path.write_text("".join(line + "\n" for line in lines), encoding="utf-8")
    return path


def outline(trial):
    """Each step's text, or its tool, arguments and result."""
    return [
        (s.call.tool, json.loads(s.call.arguments_json), s.text) if s.HasField("call") else s.text
        for s in trial.trajectory.steps
    ]


OUTLINE = ["Where is order 7?", ("get_order", {"order_id": "7"}, "shipped"), "It has shipped."]
