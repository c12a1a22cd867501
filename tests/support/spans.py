"""The spans of `logs` in other spellings, log records, and Langfuse's observations."""

import json
from datetime import UTC, datetime

from tests.support.logs import TOOLS, chat

HISTORY = chat()["messages"]


def mapping(each):
    return {a["key"]: a["value"]["stringValue"] for a in each["attributes"]}


def times(each):
    return int(each["startTimeUnixNano"]), int(each["endTimeUnixNano"])


def date(nanoseconds):
    return datetime.fromtimestamp(nanoseconds // 10**9, UTC).isoformat().replace("+00:00", "Z")


def in_python(each):
    return {
        "context": {"trace_id": "0x" + each["traceId"], "span_id": "0x" + each["spanId"]},
        "parent_id": "0x" + each["parentSpanId"] if each["parentSpanId"] else None,
        **dict(zip(("start_time", "end_time"), map(date, times(each)), strict=True)),
        "status": {"status_code": "ERROR" if "status" in each else "UNSET"},
        "attributes": mapping(each),
        "events": [],
    }


def in_snake_case(each):
    ids = {"trace_id": each["traceId"], "span_id": each["spanId"], "status": each.get("status")}
    timing = dict(zip(("start_time", "end_time"), times(each), strict=True))
    return ids | timing | {"parent_span_id": each["parentSpanId"], "attributes": mapping(each)}


def any_value(value):
    if isinstance(value, dict):
        return {"kvlistValue": {"values": pairs(value)}}
    if isinstance(value, list):
        return {"arrayValue": {"values": list(map(any_value, value))}}
    return {} if value is None else {"intValue" if isinstance(value, int) else "stringValue": value}


def pairs(values):
    return [{"key": key, "value": any_value(value)} for key, value in values.items()]


def logs(*records):
    return {"resourceLogs": [{"scopeLogs": [{"logRecords": list(records)}]}]}


def logged(under, name, body=None, tick=0, **attributes):
    ids = {key: under[key] for key in ("traceId", "spanId")}
    content = {"body": any_value(body), "attributes": pairs(attributes)}
    return ids | content | {"eventName": name, "timeUnixNano": str(times(under)[0] + tick)}


def events_of(messages):
    """The name and body of the event for each message of a request, and for its reply."""
    *sent, reply = messages
    for message in sent:
        body = {k.replace("tool_call_id", "id"): v for k, v in message.items() if k != "role"}
        yield f"gen_ai.{message['role']}.message", body
    yield "gen_ai.choice", {"index": 0, "finish_reason": "stop", "message": reply}


def per_message(under, messages):
    return [logged(under, *event, tick=n) for n, event in enumerate(events_of(messages))]


def as_details(under, messages):
    content = {"gen_ai.input.messages": messages[:-1], "gen_ai.output.messages": messages[-1:]}
    content |= {"gen_ai.usage.input_tokens": 100}
    return [logged(under, "gen_ai.client.inference.operation.details", **content)]


def observation(id_, second, type_, given, made, **more):
    start, end = (f"2026-03-02T09:00:0{second}.{part}00Z" for part in (0, 5))
    fields = {"id": id_, "traceId": "t-9", "type": type_, "name": "get_order"}
    return fields | {"startTime": start, "endTime": end, "input": given, "output": made} | more


def observations(tool_type="TOOL", **tool_fields):
    spent = {"usageDetails": {"input": 30, "input_cached_tokens": 20, "output": 10, "total": 60}}
    spent |= {"model": "small", "costDetails": {"total": 0.25}}
    sent = {"messages": HISTORY[:2], "tools": TOOLS}
    return [
        observation("c", 3, "GENERATION", json.dumps(HISTORY[:4]), HISTORY[4], **spent),
        observation("a", 1, "GENERATION", sent, json.dumps(HISTORY[2]), **spent),
        observation("b", 2, tool_type, '{"order_id": "7"}', '"shipped"', **tool_fields),
    ]
